// Broadleaf trees and shrubs: limbs that end in clumps of leafy cards.
import { Vector3 } from 'three';
import { randomSequence } from '../../../../base/maths/random.js';
import type { TreeParts } from './impostor.js';
import { bearing, FOLIAGE, GOLDEN_ANGLE, PlantMesh, paintBark, pointOnSphere, sum, UP } from './plant-mesh.js';
import { scaledColor, TextureCanvas, toward, type Uv } from './texture-canvas.js';

interface Leaves {
  readonly colors: readonly [inner: number, outer: number];
  readonly wood: number;
  readonly twigs: number;
  readonly length: number;
}

interface Clump {
  readonly center: Vector3;
  readonly radius: number;
}

/** Twigs that spread from the middle of the card. */
function paintSpray({ colors, wood, twigs, length }: Leaves, random: () => number): TextureCanvas {
  const canvas = new TextureCanvas(512);
  const middle: Uv = [FOLIAGE / 2, 0.5];
  const stem = scaledColor(colors[0], 0.6);
  for (let twig = 0; twig < twigs; twig++) {
    const angle = twig * GOLDEN_ANGLE;
    const reach = (FOLIAGE / 2 - length) * (1 - (0.65 * twig) / twigs) * (0.8 + 0.2 * random());
    canvas.stroke({
      from: middle,
      to: toward(middle, angle, reach),
      colors: [stem, stem],
      widths: [0.004, 0.003, 0.002],
    });
    for (let along = reach, side = 0; along > 0.15 * reach; along -= 0.4 * length, side = side > 0 ? -1 : 1) {
      const [from, shade] = [toward(middle, angle, along), 0.65 + 0.55 * random()];
      const color = scaledColor(colors[0], shade).lerp(
        scaledColor(colors[1], shade),
        (0.5 * twig) / twigs + 0.5 * random(),
      );
      const to = toward(from, angle + side * (0.6 + 0.5 * random()), length * (0.7 + 0.3 * random()));
      canvas.stroke({
        from,
        to,
        colors: [color.clone().multiplyScalar(0.75), color],
        widths: [0.002, 0.24 * length, 0],
      });
    }
  }
  paintBark(canvas, wood, random);
  return canvas;
}

function addClump(
  mesh: PlantMesh,
  clump: Clump,
  crown: Clump,
  cards: number,
  size: number,
  random: () => number,
): void {
  const [turn, vigour] = [7 * random(), 0.8 + 0.35 * random()];
  for (let card = 0; card < cards; card++) {
    const out = pointOnSphere(card, cards, -0.75, turn);
    const middle = sum([clump.center, 1], [out, clump.radius * (0.45 + 0.3 * random())]);
    const facing = new Vector3(random(), random(), random()).subScalar(0.5).multiplyScalar(1.5).add(out).normalize();
    const across = bearing(7 * random())
      .cross(facing)
      .normalize();
    const along = facing.clone().cross(across);
    const add = (u: number, v: number): number => {
      const position = sum(
        [middle, 1],
        [across, (2 * u - 1) * size * clump.radius],
        [along, (2 * v - 1) * size * clump.radius],
      );
      const inClump = position.clone().sub(clump.center).divideScalar(clump.radius);
      const inCrown = position.clone().sub(crown.center).divideScalar(crown.radius);
      const exposure = 0.15 + 0.55 * Math.min(1, inCrown.length()) ** 2 + 0.2 * inClump.y + 0.2 * inCrown.y;
      const normal = sum([inClump, 0.55], [inCrown, 0.8], [UP, 0.45]);
      return mesh.vertex(
        position,
        normal,
        [u * FOLIAGE, 0.5 + (v - 0.5) * FOLIAGE],
        Math.max(0.2, exposure + 0.15) * vigour,
      );
    };
    mesh.fan(add(0, 0), add(1, 0), add(1, 1), add(0, 1));
  }
}

function buildBroadleaf(cards: number, size: number, isNear: boolean): PlantMesh {
  const [mesh, shape, random] = [new PlantMesh(), randomSequence(3), randomSequence(4)];
  const crown = { center: new Vector3(0, 6.6, 0), radius: 4.8 };
  const fork = new Vector3(0.15, 3, 0.1);
  const flare: [Vector3, number, number][] = isNear ? [[sum([UP, 0.5]), 0.36, 0.95]] : [];
  mesh.tube([[sum([UP, -1.5]), 0.65, 0.9], ...flare, [fork, 0.27, 0.7], [sum([UP, 8]), 0.06, 0.4]], isNear ? 7 : 3);
  for (let i = 0, clumps = 13; i < clumps; i++) {
    const center = sum([crown.center, 1], [pointOnSphere(i, clumps, -0.6, 0), 2.5 + 1.1 * shape()]);
    addClump(mesh, { center, radius: 1.5 + 0.6 * shape() }, crown, cards, size, random);
    if (!isNear || i < 4) continue;
    const root = sum([fork, 0.7 + 0.3 * random()]);
    const elbow = root.clone().lerp(center, 0.5).addScaledVector(UP, 0.25);
    mesh.tube(
      [
        [root, 0.2, 0.7],
        [elbow, 0.12, 0.55],
        [sum([center, 1], [UP, 0.5]), 0.04, 0.4],
      ],
      4,
    );
  }
  return mesh;
}

export const broadleaf = (): TreeParts => ({
  canvas: paintSpray({ colors: [0x426b2a, 0x7ba03a], wood: 0x94826c, twigs: 30, length: 0.075 }, randomSequence(2)),
  near: buildBroadleaf(16, 0.72, true),
  middle: buildBroadleaf(4, 1.05, false),
  outline: [
    [-5.2, -1],
    [5.2, -1],
    [6, 12.4],
    [-6, 12.4],
  ],
});

function buildShrub(clumps: number, cards: number, size: number): PlantMesh {
  const [mesh, random] = [new PlantMesh(), randomSequence(6)];
  const crown = { center: new Vector3(0, 0.15, 0), radius: 0.9 };
  for (let i = 0; i < clumps; i++) {
    const center = sum([UP, 0.2], [pointOnSphere(i, clumps, 0, 0), 0.3 + 0.25 * random()]);
    addClump(mesh, { center, radius: 0.42 }, crown, cards, size, random);
  }
  return mesh;
}

/** Grey-green, as sagebrush is. */
export const shrub = (): TreeParts => ({
  canvas: paintSpray({ colors: [0x76804f, 0xb0b47e], wood: 0x8d7a62, twigs: 46, length: 0.045 }, randomSequence(7)),
  near: buildShrub(6, 7, 0.95),
  middle: buildShrub(3, 4, 1.3),
  outline: [
    [-1.15, -0.3],
    [1.15, -0.3],
    [1, 1.35],
    [-1, 1.35],
  ],
});
