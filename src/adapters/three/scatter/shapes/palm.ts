// A palm: arching fronds on a curved trunk. It curves along x, so that its picture shows the curve.
import { Color, MathUtils, Vector3 } from 'three';
import { randomSequence } from '../../../../base/maths/random.js';
import type { TreeParts } from './impostor.js';
import { bearing, FOLIAGE, GOLDEN_ANGLE, PlantMesh, paintBark, sum, UP } from './plant-mesh.js';
import { scaledColor, TextureCanvas, toward, type Uv } from './texture-canvas.js';

/** In metres. */
const HEIGHT = 9;
const BEND = 1.3;
const FROND = 4.2;

function paintFrond(random: () => number): TextureCanvas {
  const canvas = new TextureCanvas(256);
  const middle = FOLIAGE / 2;
  for (let v = 0.1; v < 0.9; v += 0.03) {
    for (const side of [-1, 1]) {
      const [from, shade] = [[middle, v] as Uv, 0.75 + 0.45 * random()];
      const length = 0.42 * Math.sin(Math.PI * (0.16 + 0.84 * v)) ** 0.7 * (0.85 + 0.15 * random());
      const to = toward(from, side * (1.35 - 0.6 * v ** 3 + 0.08 * random()), length);
      canvas.stroke({
        from,
        to,
        colors: [scaledColor(0x526f3a, shade), scaledColor(0x879c52, shade)],
        widths: [0.012, 0.012, 0.002],
      });
    }
  }
  const rib = scaledColor(0x9da566);
  canvas.stroke({ from: [middle, 0], to: [middle, 0.97], colors: [rib, rib], widths: [0.028, 0.014, 0.005] });
  paintBark(canvas, 0x9d9382, random, { color: 0x8a7f6e, count: 700 });
  return canvas;
}

const trunkAt = (share: number): Vector3 => new Vector3(BEND * share * (2 - Math.abs(share)), HEIGHT * share, 0);

/** `age` runs from 0 for a frond that stands up to 1 for one that hangs. */
function addFrond(mesh: PlantMesh, angle: number, age: number, joints: number): void {
  const [out, side, spine] = [bearing(angle), bearing(angle + Math.PI / 2), trunkAt(1)];
  let before: number[] = [];
  for (let joint = 0; joint <= joints; joint++) {
    const along = joint / joints;
    const row = [-1, 0, 1].map((across) => {
      const position = sum([spine, 1], [side, 0.85 * across], [UP, -0.45 * Math.abs(across)]);
      const normal = sum([out, 0.2 + 0.6 * along], [side, 0.45 * across], [UP, 1 - 0.6 * age]);
      return mesh.vertex(
        position,
        normal,
        [(FOLIAGE * (1 + across)) / 2, along],
        // The oldest fronds have turned brown.
        (age > 0.86 ? new Color(1.9, 0.95, 1.1) : new Color(1, 1, 1)).multiplyScalar(
          (0.55 + 0.55 * along) * (1.1 - 0.45 * age),
        ),
      );
    });
    for (let i = 1; i < before.length; i++) mesh.fan(before[i - 1], before[i], row[i], row[i - 1]);
    before = row;
    const pitch = MathUtils.lerp(1.45, -0.35, age) - 1.45 * (along + 0.5 / joints) ** 1.3;
    spine.add(sum([out, Math.cos(pitch)], [UP, Math.sin(pitch)]).multiplyScalar(FROND / joints));
  }
}

function buildPalm(fronds: number, joints: number, rings: number, sides: number): PlantMesh {
  const [mesh, random] = [new PlantMesh(), randomSequence(8)];
  const shares = [-0.15, ...Array.from({ length: rings + 1 }, (_, i) => i / rings)];
  mesh.tube(
    shares.map((share) => [trunkAt(share), 0.15 + 0.15 * (1 - share) ** 4, share > 0.9 ? 0.5 : 1]),
    sides,
  );
  for (let i = 0; i < fronds; i++) addFrond(mesh, i * GOLDEN_ANGLE + 0.4 * random(), (i + random()) / fronds, joints);
  return mesh;
}

export const palm = (): TreeParts => ({
  canvas: paintFrond(randomSequence(9)),
  near: buildPalm(22, 5, 6, 6),
  middle: buildPalm(13, 2, 2, 3),
  outline: [
    [0, -3],
    [7, 12.6],
    [-7, 12.6],
  ],
});
