// Transition cells, on the faces of a chunk that meet finer neighbours (Lengyel, 2010, ch. 4).
// A face is sampled at the neighbours' spacing, on axes u and v that are right-handed with the way into the chunk.

import { findSigns, LATTICE_BYTES } from '../field/lattice';
import { TRANSITION_CASES } from '../mesher/cases';
import { CELLS, vertexOn } from '../mesher/cells';
import { addEdge, originOn } from '../mesher/mesh';
import { nextAxis } from '../shared';
import { addPatches, CELL_VERTICES } from './patches';

const SIDE = 2 * CELLS + 1;
const ROWS = memory.data(LATTICE_BYTES, 16);
/** For each face and sample: a byte that is 1 if it is solid; and the u16 vertices of its edges along u and v. */
const SOLIDS = memory.data(6 * SIDE * SIDE, 16);
const VERTICES = memory.data(6 * SIDE * SIDE * 4, 16);
const ALONG_V = 2;
// Byte offsets in CELL_VERTICES, which starts with the six fine edges along u.
const FINE_EDGES_V = 12;
const COARSE_EDGES_U = 24;
const COARSE_EDGES_V = 28;

let face = 0;
let axisU = 0;
let axisV = 0;

function selectFace(toFace: i32): void {
  face = toFace;
  const next = nextAxis(toFace >> 1);
  axisU = toFace & 1 ? nextAxis(next) : next;
  axisV = toFace & 1 ? next : nextAxis(next);
}

/** One chunk coordinate of the face's point (u, v), where the chunk is `side` units wide. */
function onAxis(axis: i32, u: i32, v: i32, side: i32): i32 {
  return axis === axisU ? u : axis === axisV ? v : (face & 1) * side;
}

function placeOf(u: i32, v: i32): i32 {
  return (face * SIDE + v) * SIDE + u;
}

function solidAt(u: i32, v: i32): i32 {
  return load<u8>(placeOf(u, v), SOLIDS);
}

function voxelOn(axis: i32, u: i32, v: i32, lod: i32): i32 {
  return originOn(axis) + (onAxis(axis, u, v, SIDE - 1) << (lod - 1));
}

function listEdge(u: i32, v: i32, alongV: i32, lod: i32): void {
  const axis = alongV ? axisV : axisU;
  const vertex = addEdge(voxelOn(0, u, v, lod), voxelOn(1, u, v, lod), voxelOn(2, u, v, lod), axis, solidAt(u, v));
  store<u16>((placeOf(u, v) << 2) + (alongV << 1), vertex, VERTICES);
}

/** Lists the crossed edges of a face. False if it has none. */
export function listFaceEdges(ofFace: i32, lod: i32): bool {
  selectFace(ofFace);
  const countX = ofFace >> 1 === 0 ? 1 : SIDE;
  const countY = ofFace >> 1 === 1 ? 1 : SIDE;
  const countZ = ofFace >> 1 === 2 ? 1 : SIDE;
  const x = voxelOn(0, 0, 0, lod);
  if (findSigns(ROWS, x, voxelOn(1, 0, 0, lod), voxelOn(2, 0, 0, lod), 1 << (lod - 1), countX, countY, countZ) !== 0) {
    return false;
  }
  for (let v = 0; v < SIDE; v++) {
    for (let u = 0; u < SIDE; u++) {
      const row = load<u64>((onAxis(2, u, v, 0) * countX + onAxis(0, u, v, 0)) << 3, ROWS);
      const solid = <i32>(row >> onAxis(1, u, v, 0)) & 1;
      store<u8>(placeOf(u, v), solid, SOLIDS);
      if (u > 0 && solidAt(u - 1, v) !== solid) listEdge(u - 1, v, 0, lod);
      if (v > 0 && solidAt(u, v - 1) !== solid) listEdge(u, v - 1, 1, lod);
    }
  }
  return true;
}

function chunkVertex(axis: i32, u: i32, v: i32): i32 {
  return vertexOn(axis, onAxis(0, u, v, CELLS), onAxis(1, u, v, CELLS), onAxis(2, u, v, CELLS));
}

/** Fills CELL_VERTICES, numbered as in tables/cells.ts. */
function findCellVertices(u: i32, v: i32): void {
  for (let k = 0; k < 6; k++) {
    store<u16>(k << 1, load<u16>(placeOf(2 * u + (k & 1), 2 * v + (k >> 1)) << 2, VERTICES), CELL_VERTICES);
    store<u16>(
      k << 1,
      load<u16>(placeOf(2 * u + (k % 3), 2 * v + k / 3) << 2, VERTICES + ALONG_V),
      CELL_VERTICES + FINE_EDGES_V,
    );
  }
  for (let k = 0; k < 2; k++) {
    store<u16>(k << 1, chunkVertex(axisU, u, v + k), CELL_VERTICES + COARSE_EDGES_U);
    store<u16>(k << 1, chunkVertex(axisV, u + k, v), CELL_VERTICES + COARSE_EDGES_V);
  }
}

function threeSigns(u: i32, v: i32): i32 {
  return solidAt(u, v) | (solidAt(u + 1, v) << 1) | (solidAt(u + 2, v) << 2);
}

export function triangulateFace(ofFace: i32): void {
  selectFace(ofFace);
  for (let v = 0; v < CELLS; v++) {
    for (let u = 0; u < CELLS; u++) {
      const signs =
        threeSigns(2 * u, 2 * v) | (threeSigns(2 * u, 2 * v + 1) << 3) | (threeSigns(2 * u, 2 * v + 2) << 6);
      if (signs === 0 || signs === 511) continue;
      findCellVertices(u, v);
      addPatches(load<usize>(signs << 2, TRANSITION_CASES));
    }
  }
}
