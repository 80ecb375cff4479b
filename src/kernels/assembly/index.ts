// The WebAssembly module's exports. ../exports.ts gives their types.

import { buildPackings, SOLID } from './field/field';
import { findSigns } from './field/lattice';
import { prepareScopes } from './field/scope';
import { LOWS } from './layout';
import { prepareCases } from './mesher/cases';
import { CELLS, SIGNS } from './mesher/cells';
import { PACKED, vertexCount } from './mesher/mesh';
import { WINDOW } from './mesher/window';
import { buildGradients } from './noise/simplex';
import { POINTS, STORED, STORED_COLORS } from './shared';

export { bound, classify, probe, sideOfBox } from './field/field';
export { evaluateBox, remember } from './field/memo';
export { boundHardness } from './field/scope';
export { fillGrid } from './mesher/grid';
export { findMaterials } from './mesher/materials';
export { addEdge, beginMesh } from './mesher/mesh';
export { meshCell, meshChunk, meshEdges, meshGrid } from './mesher/mesher';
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
  prepareCases();
  prepareScopes();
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
