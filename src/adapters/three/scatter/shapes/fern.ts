// A clump of ferns: rosettes of arching fronds.
import { Color, type Vector3 } from 'three';
import { randomSequence } from '../../../../base/maths/random.js';
import { bearing, GOLDEN_ANGLE, PlantMesh, type PlantParts, sum, UP } from './plant-mesh.js';
import { scaledColor, TextureCanvas, toward, type Uv } from './texture-canvas.js';

/** The rows of a frond's mesh between its root and its tip: how far along each is, and its half-width in the texture. */
const ROWS = [
  [0.3, 0.5],
  [0.68, 0.36],
];

function paintFrond(random: () => number): TextureCanvas {
  const canvas = new TextureCanvas(128);
  for (let v = 0.16; v < 0.97; v += 0.052) {
    const length = 0.47 * Math.min(v / 0.34, 1.42 * (1 - v) ** 0.8);
    for (const side of [-1, 1]) {
      const [from, shade] = [[0.5, v] as Uv, 0.8 + 0.35 * random()];
      const colors = [scaledColor(0x5f7c45, shade), scaledColor(0x859d58, shade)] as const;
      canvas.stroke({ from, to: toward(from, side * 1.42, length), colors, widths: [0.02, 0.018, 0.003] });
    }
  }
  const stalk = scaledColor(0x6c7444);
  canvas.stroke({ from: [0.5, 0], to: [0.5, 0.98], colors: [stalk, stalk], widths: [0.014, 0.01, 0.005] });
  return canvas;
}

/** `rise` is the height of the arch, in lengths. */
function addFrond(
  mesh: PlantMesh,
  root: Vector3,
  angle: number,
  length: number,
  rise: number,
  tint: Color,
  rows: number[][],
): void {
  const [out, side] = [bearing(angle), bearing(angle + Math.PI / 2)];
  const add = (v: number, across: number): number => {
    const height = rise * v * (2.7 - 1.9 * v);
    const position = sum(
      [root, 1],
      [out, length * v * (1.2 - 0.6 * rise)],
      [UP, length * height],
      [side, 0.42 * length * across],
    );
    return mesh.vertex(
      position,
      sum([UP, 1], [out, 0.6 * v - 0.15]),
      [0.5 + across, v],
      tint.clone().multiplyScalar(0.5 + 0.65 * v),
    );
  };
  const strip = [add(0, 0), ...rows.flatMap(([v, half]) => [add(v, half), add(v, -half)]), add(1, 0)];
  for (let i = 2; i < strip.length; i++) mesh.fan(strip[i - 2], strip[i - 1 + (i % 2)], strip[i - (i % 2)]);
}

function buildClump(fronds: number, rows: number[][]): PlantMesh {
  const [mesh, random] = [new PlantMesh(), randomSequence(16)];
  for (const [rosette, size] of [1.05, 0.8, 0.65].entries()) {
    const root = sum([bearing(rosette * GOLDEN_ANGLE), 0.55], [UP, -0.03]);
    for (let frond = 0; frond < fronds; frond++) {
      const tint = new Color(0.85 + 0.4 * random(), 1, 1);
      const angle = (2 * Math.PI * (frond + 0.7 * random())) / fronds;
      addFrond(mesh, root, angle, size * (0.75 + 0.4 * random()), 0.45 + 0.45 * random(), tint, rows);
    }
  }
  return mesh;
}

export const fern = (): PlantParts => ({
  canvas: paintFrond(randomSequence(15)),
  meshes: [buildClump(6, ROWS), buildClump(3, [[0.45, 0.6]])],
});
