// Small model files for the demo's tests.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PNG } from 'pngjs';
import { boxOfVoxels, palette, voxFile } from '../support/vox.js';

const QUADS = ['0231', '4576', '0154', '2673', '0462', '1375'].map((quad) => [...quad].map(Number));
const cornersOf = (size, offset = 0) =>
  Array.from({ length: 8 }, (_, corner) => size.map((side, axis) => offset + side * ((corner >> axis) & 1)));

/** A z-up tower of 12 × 12 × 32 cells, with a red lower half and a blue upper half. */
export const TOWER_VOX = voxFile(
  boxOfVoxels([12, 12, 32], (_x, _y, z) => (z < 16 ? 1 : 2)),
  palette([220, 20, 20], [20, 40, 220]),
);

export function boxStl(size, offset) {
  const corners = cornersOf(size, offset);
  const facet = (triangle) =>
    `facet normal 0 0 0\nouter loop\n${triangle.map((i) => `vertex ${corners[i].join(' ')}\n`).join('')}endloop\nendfacet\n`;
  return `solid box\n${QUADS.map(([a, b, c, d]) => facet([a, b, c]) + facet([a, c, d])).join('')}endsolid box\n`;
}

export const CRATE_OBJ = [
  'mtllib crate.mtl',
  'usemtl paint',
  'vt 0.5 0.5',
  ...cornersOf([1, 1, 1]).map((corner) => `v ${corner.join(' ')}`),
  ...QUADS.map((quad) => `f ${quad.map((i) => `${i + 1}/1`).join(' ')}`),
].join('\n');

export const crateMtl = (texturePath) => `newmtl paint\nKd 1 1 1\nmap_Kd ${texturePath}\n`;

export const plainPng = (rgb) =>
  PNG.sync.write(Object.assign(new PNG({ width: 1, height: 1 }), { data: Buffer.from([...rgb, 255]) }));

/** Writes `files`, which are by relative path, and returns their full paths. */
export function writeFiles(folder, files) {
  return Object.entries(files).map(([name, content]) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  });
}
