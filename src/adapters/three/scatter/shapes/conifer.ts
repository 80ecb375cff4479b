// A spruce: tiers of drooping boughs, each a diamond that is folded along its spine.
import { Color, MathUtils, type Vector3 } from 'three';
import { randomSequence } from '../../../../base/maths/random.js';
import { spire, type TreeParts } from './impostor.js';
import { bearing, FOLIAGE, GOLDEN_ANGLE, PlantMesh, paintBark, sum, UP } from './plant-mesh.js';
import { scaledColor, TextureCanvas, toward, type Uv } from './texture-canvas.js';

/** In metres. */
const HEIGHT = 17;
const LOWEST_BOUGH = 3.2;
const SPREAD = 3.9;
/** How far along a bough it is widest. */
const WAIST = 0.55;
const [NEEDLES, SHOOTS, WOOD] = [0x4b6148, 0x75875a, 0x8b7f72];
const WITHERED = new Color(1.9, 1.1, 1.1);

function paintShoot(
  canvas: TextureCanvas,
  from: Uv,
  angle: number,
  length: number,
  shade: number,
  random: () => number,
): void {
  const colors = [scaledColor(NEEDLES, shade * 0.8), scaledColor(SHOOTS, shade)] as const;
  canvas.stroke({ from, to: toward(from, angle, length), colors, widths: [0.006, 0.009, 0.004] });
  for (let along = 0, side = 1; along < length; along += 0.005, side = -side) {
    const root = toward(from, angle, along);
    const color = colors[0]
      .clone()
      .lerp(colors[1], along / length)
      .multiplyScalar(0.75 + 0.6 * random());
    const to = toward(root, angle + side * (0.5 + 0.4 * random()), 0.022);
    canvas.stroke({ from: root, to, colors: [color, color], widths: [0.0025, 0.002, 0.001] });
  }
}

function paintBough(random: () => number): TextureCanvas {
  const canvas = new TextureCanvas(512);
  const middle = FOLIAGE / 2;
  const wood = scaledColor(WOOD, 0.5);
  canvas.stroke({ from: [middle, 0], to: [middle, 0.85], colors: [wood, wood], widths: [0.012, 0.008, 0.003] });
  const isInside = ([u, v]: Uv): boolean =>
    Math.abs(u - middle) / middle + (v < WAIST ? 1 - v / WAIST : (v - WAIST) / (1 - WAIST)) < 0.93;
  for (let v = 0.86, side = 1; v > 0.08; v -= 0.034, side = -side) {
    const [root, angle] = [[middle, v] as const, side * (0.95 - 0.4 * v + 0.2 * random())];
    let length = 0.02;
    while (isInside(toward(root, angle, length + 0.02))) length += 0.01;
    length *= 0.72 + 0.28 * random();
    const shade = 0.7 + 0.5 * random();
    for (let along = 0.04, fork = 1; along < length - 0.05; along += 0.024, fork = -fork) {
      const [from, turn, size] = [toward(root, angle, along), angle + fork * 0.7, 0.04 + 0.2 * (length - along)];
      if (isInside(toward(from, turn, size)))
        paintShoot(canvas, from, turn, size, shade * (0.6 + 0.4 * random()), random);
    }
    paintShoot(canvas, root, angle, length, shade, random);
  }
  paintShoot(canvas, [middle, 0.7], 0, 0.26, 1.1, random);
  paintBark(canvas, WOOD, random);
  return canvas;
}

/** `rise` runs from 0 at the lowest bough to 1 at the top. */
function addBough(mesh: PlantMesh, rise: number, angle: number, vigour: number, width: number, isBent: boolean): void {
  const [out, side] = [bearing(angle), bearing(angle + Math.PI / 2)];
  const root = MathUtils.lerp(LOWEST_BOUGH, HEIGHT - 0.5, rise);
  const length = (0.65 + (SPREAD - 0.65) * (1 - rise) ** 0.88 * Math.min(1, 0.82 + 2 * rise)) * vigour;
  // Old boughs hang, and young ones reach up.
  const droop = MathUtils.lerp(0.55, 0.3, rise) - 0.5 * rise ** 12;
  // Weak boughs are browning.
  const hue = new Color(1, 1, 1).lerp(WITHERED, MathUtils.clamp(2.3 - 2.6 * vigour - rise, 0, 1));
  const add = (along: number, across: number, lift: number, v: number): number => {
    const position = sum(
      [out, along * length],
      [side, across * width * length],
      [UP, root + (lift - droop * along) * length],
    );
    const normal = sum([out, 0.25 + along], [side, 0.45 * across], [UP, 0.55]);
    const exposure = Math.min(1, along + 0.25 * Math.abs(across) + 0.5 * rise ** 3);
    const shade = (0.42 + 0.68 * exposure ** 1.5) * (0.8 + 0.25 * rise) * (0.5 + 0.5 * vigour);
    return mesh.vertex(position, normal, [(FOLIAGE * (1 + across)) / 2, v], hue.clone().multiplyScalar(shade));
  };
  const [base, tip] = [add(0, 0, 0, 0), add(1.08, 0, 0.06, 1)];
  const [left, right] = [-1, 1].map((across) => add(WAIST + 0.05, across, -0.62 * width, WAIST));
  if (isBent) mesh.fan(add(WAIST, 0, -0.03, WAIST), base, right, tip, left, base);
  else mesh.fan(base, right, tip, left);
}

/** The upright shoot at the top. */
function addLeader(mesh: PlantMesh, out: Vector3): void {
  const add = (across: number, v: number): number =>
    mesh.vertex(
      sum([out, 0.24 * across], [UP, HEIGHT - 1.5 + 1.9 * v]),
      sum([out, across], [UP, 1]),
      [(FOLIAGE * (1 + across)) / 2, v],
      0.9,
    );
  mesh.fan(add(0, 0), add(1, WAIST), add(0, 1), add(-1, WAIST));
}

function buildConifer(tiers: number, inTier: number, width: number, isNear: boolean): PlantMesh {
  const [mesh, random] = [new PlantMesh(), randomSequence(5)];
  const trunk = isNear ? [-1.5, 0.5, 3, 8, HEIGHT - 1] : [-2, HEIGHT - 1];
  const radiusAt = (y: number): number => (y < 0 ? 0.42 : 0.26 * (1.02 - y / HEIGHT));
  mesh.tube(
    trunk.map((y) => [sum([UP, y]), radiusAt(y), y < 4 ? 1.15 : 0.7]),
    isNear ? 7 : 3,
  );
  for (let tier = 0; tier < tiers; tier++) {
    const count = Math.round(inTier * (1.15 - (0.45 * tier) / tiers));
    for (let i = 0; i < count; i++) {
      // Tiers crowd towards the top, where the boughs are small.
      const rise = 1 - (1 - (tier + 0.55 * random()) / tiers) ** 1.3;
      const angle = tier * GOLDEN_ANGLE + (2 * Math.PI * (i + 0.6 * random())) / count;
      // The crown is fuller on one side, and has thin and thick stretches, so the tree looks different as it is turned.
      const fullness = 0.11 * Math.sin(angle + 4 * rise) + 0.1 * Math.sin(17 * rise + 2 * Math.sin(angle));
      addBough(mesh, rise, angle, 0.7 + 0.4 * random() + fullness, width, isNear);
    }
  }
  for (let stub = 0; isNear && stub < 7; stub++) {
    const root = sum([UP, 1.3 + 0.35 * stub]);
    const tip = sum([root, 1], [bearing(stub * GOLDEN_ANGLE), 0.6 + 1.1 * random()], [UP, -0.4 * random()]);
    mesh.tube(
      [
        [root, 0.035, 0.8],
        [tip, 0.008, 1.1],
      ],
      3,
    );
  }
  for (const angle of [0, Math.PI / 2]) addLeader(mesh, bearing(angle));
  return mesh;
}

export const conifer = (): TreeParts => ({
  canvas: paintBough(randomSequence(1)),
  near: buildConifer(19, 7.5, 0.4, true),
  middle: buildConifer(13, 5, 0.66, false),
  farthest: spire(1.55 * SPREAD, HEIGHT + 0.5),
  outline: [
    [-1.36 * SPREAD, -1],
    [1.36 * SPREAD, -1],
    [0, 1.13 * HEIGHT],
  ],
});
