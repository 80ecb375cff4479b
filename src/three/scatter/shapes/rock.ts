// A boulder: a ball with planes cut from it, about a metre in radius and a third buried.
import { type BufferGeometry, Color, Float32BufferAttribute, IcosahedronGeometry, Vector3 } from 'three';
import { chances } from '../../../scatter/chance.js';
import { Sheet, toward } from './sheet.js';

const CUTS = 22;
const PROPORTIONS = new Vector3(1.3, 0.88, 1);
/** The higher, the sharper the edges between cuts. */
const SHARPNESS = 26;

/** Nearly white, to be tinted: mottled at every size, and cracked. */
export function paintStone(): Sheet {
  const [sheet, random] = [new Sheet(256), chances(13)];
  const { side } = sheet;
  const octaves = [5, 11, 23, 53, 127].map((cells) => ({
    cells,
    values: Float32Array.from({ length: (cells + 1) ** 2 }, random),
  }));
  const color = new Color();
  for (let i = 0; i < side * side; i++) {
    let tone = 0;
    for (const { cells, values } of octaves) {
      const [x, y] = [((i % side) * cells) / side, (Math.floor(i / side) * cells) / side];
      const [at, u, v] = [Math.floor(y) * (cells + 1) + Math.floor(x), x % 1, y % 1];
      const near = values[at] + (values[at + 1] - values[at]) * u;
      const far = values[at + cells + 1] + (values[at + cells + 2] - values[at + cells + 1]) * u;
      tone += near + (far - near) * v - 0.5;
    }
    sheet.blend(i % side, Math.floor(i / side), color.setScalar(0.66 * Math.exp(0.42 * tone)), 1);
  }
  color.setScalar(0.36);
  for (let crack = 0; crack < 9; crack++) {
    let from = [random(), random()] as readonly [number, number];
    for (let step = 0; step < 9; step++) {
      const to = toward(from, 1.2 + (crack % 3 ? 0 : 1.4) + 1.3 * (random() - 0.5), 0.035);
      sheet.stroke({ from, to, colors: [color, color], widths: [0.0005, 0.002 * random(), 0.0005] });
      from = to;
    }
  }
  return sheet;
}

/** It has 20 × (detail + 1)² triangles, and the same shape at any detail. */
export function buildRock(detail: number): BufferGeometry {
  const random = chances(14);
  const cuts = Array.from({ length: CUTS }, () =>
    new Vector3(random(), random(), random()).subScalar(0.5).setLength(1 / (0.68 + 0.3 * random())),
  );
  const geometry = new IcosahedronGeometry(1, detail);
  const { position, normal, uv } = geometry.attributes;
  const shades: number[] = [];
  const [way, facing, point] = [new Vector3(), new Vector3(), new Vector3()];
  for (let i = 0; i < position.count; i++) {
    way.fromBufferAttribute(position, i);
    // A smooth maximum over the cuts, with the ball behind them.
    let total = 0.9 ** SHARPNESS;
    facing.copy(way).multiplyScalar(total);
    for (const cut of cuts) {
      const weight = Math.max(0, cut.dot(way)) ** SHARPNESS;
      total += weight;
      facing.addScaledVector(cut, weight);
    }
    point
      .copy(way)
      .multiplyScalar((detail ? 1 : 1.1) * total ** (-1 / SHARPNESS))
      .multiply(PROPORTIONS);
    facing.divide(PROPORTIONS).normalize();
    position.setXYZ(i, point.x, point.y + 0.22, point.z);
    normal.setXYZ(i, facing.x, facing.y, facing.z);
    // The sphere's top is laid out flat, so the map has no seam and stretches only underground.
    const fromTop = Math.acos(Math.max(-1, Math.min(1, way.y))) / Math.PI / (Math.hypot(way.x, way.z) || 1);
    uv.setXY(i, 0.5 + 0.7 * fromTop * way.x, 0.5 + 0.7 * fromTop * way.z);
    const shade = Math.min(1.5, 1.2 + 1.3 * point.y) * (0.9 + 0.1 * Math.sin(9 * facing.x + 7 * facing.z));
    shades.push(shade, shade, shade);
  }
  return geometry.setAttribute('color', new Float32BufferAttribute(shades, 3));
}
