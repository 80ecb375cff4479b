// The WebAssembly module's exports. ../exports.ts gives their types.
import { CELLS, SIGNS } from './cells';
import { buildPackings, SOLID } from './field';
import { findSigns } from './lattice';
import { LOWS } from './layout';
import { PACKED, vertexCount } from './mesh';
import { POINTS, STORED, STORED_COLORS } from './shared';
import { buildGradients } from './simplex';
import { WINDOW } from './window';

export { bound, classify, probe, sideOfBox } from './field';
export { fillGrid } from './grid';
export { findMaterials } from './materials';
export { evaluateBox, remember } from './memo';
export { addEdge, beginMesh } from './mesh';
export { meshCell, meshChunk, meshEdges, meshGrid } from './mesher';
export { setEdited, setSkipping } from './shared';

export const pointsAddress = POINTS;
export const storedAddress = STORED;
export const windowAddress = WINDOW;
export const colorsAddress = STORED_COLORS;
export const signsAddress = SIGNS;
export const solidAddress = SOLID;
export const packedAddress = PACKED;

/** Call once, with the image in place. */
export function prepare(): void {
  if (__heap_base > <usize>LOWS) unreachable();
  buildGradients();
  buildPackings();
}

export function signsOfBox(x: i32, y: i32, z: i32, countX: i32, countY: i32, countZ: i32): i32 {
  return findSigns(SIGNS, x, y, z, 1, countX, countY, countZ);
}

export function signsOfSlot(x: i32, y: i32, z: i32, lod: i32): i32 {
  return findSigns(SIGNS, x, y, z, 1 << lod, CELLS, CELLS, CELLS);
}

export function packedVertices(): i32 {
  return vertexCount;
}
