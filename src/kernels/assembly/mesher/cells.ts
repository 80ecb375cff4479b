// Marching Cubes on rows of sign bits. Each crossed edge gets one vertex, which its four cells share.
import { LATTICE_BYTES } from '../field/lattice';
import { addPatches, CELL_VERTICES } from '../seams/patches';
import { REGULAR_CASES } from './cases';
import { addEdge, INDICES, indexCount, originOn, setIndexCount } from './mesh';

export const CELLS = 16;
/** The signs of the cells' corners. */
export const SIGNS = memory.data(LATTICE_BYTES, 16);

// Byte strides in VERTEX_ON, which holds a u16 for each edge.
const STRIDE_Y = 2;
const STRIDE_X = 17 * STRIDE_Y;
const STRIDE_Z = 17 * STRIDE_X;
const STRIDE_AXIS = 17 * STRIDE_Z;
const VERTEX_ON = memory.data(3 * STRIDE_AXIS, 16);
/** From a cell's place in VERTEX_ON to each of its edges, numbered as in tables/cells.ts. */
const EDGE_OFFSETS = memory.data<i32>([
  0,
  STRIDE_Y,
  STRIDE_Z,
  STRIDE_Y + STRIDE_Z,
  STRIDE_AXIS,
  STRIDE_AXIS + STRIDE_Z,
  STRIDE_AXIS + STRIDE_X,
  STRIDE_AXIS + STRIDE_Z + STRIDE_X,
  2 * STRIDE_AXIS,
  2 * STRIDE_AXIS + STRIDE_X,
  2 * STRIDE_AXIS + STRIDE_Y,
  2 * STRIDE_AXIS + STRIDE_X + STRIDE_Y,
]);

function rowAt(side: i32, i: i32, k: i32): i32 {
  return load<i32>((k * (side + 1) + i) << 3, SIGNS);
}

export function vertexOn(axis: i32, i: i32, j: i32, k: i32): i32 {
  return load<u16>(axis * STRIDE_AXIS + i * STRIDE_X + j * STRIDE_Y + k * STRIDE_Z, VERTEX_ON);
}

function listRow(axis: i32, i: i32, k: i32, row: i32, crossings: i32, lod: i32): void {
  const x = originOn(0) + (i << lod);
  const y = originOn(1);
  const z = originOn(2) + (k << lod);
  const place = axis * STRIDE_AXIS + i * STRIDE_X + k * STRIDE_Z;
  for (let left = crossings; left; left &= left - 1) {
    const j = ctz(left);
    store<u16>(place + j * STRIDE_Y, inline.always(addEdge(x, y + (j << lod), z, axis, (row >> j) & 1)), VERTEX_ON);
  }
}

/** Lists the crossed edges of side³ cells. */
export function listCellEdges(side: i32, lod: i32): void {
  for (let k = 0; k <= side; k++) {
    for (let i = 0; i <= side; i++) {
      const row = rowAt(side, i, k);
      if (i < side) inline.always(listRow(0, i, k, row, row ^ rowAt(side, i + 1, k), lod));
      inline.always(listRow(1, i, k, row, (row ^ (row >> 1)) & ((1 << side) - 1), lod));
      if (k < side) inline.always(listRow(2, i, k, row, row ^ rowAt(side, i, k + 1), lod));
    }
  }
}

function vertexAt(cell: i32, edge: i32): u16 {
  return load<u16>(cell + load<i32>(edge << 2, EDGE_OFFSETS), VERTEX_ON);
}

/** Away from seams no two vertices meet and no triangle is flat, so the table's triangles stand as they are. */
function addPlainCell(cell: i32, patches: usize): void {
  let out = indexCount << 1;
  for (let next = patches; load<u8>(next); ) {
    const end = next + 1 + load<u8>(next);
    for (next++; next < end; next += 3, out += 6) {
      store<u16>(out, vertexAt(cell, load<u8>(next)), INDICES);
      store<u16>(out, vertexAt(cell, load<u8>(next, 1)), INDICES + 2);
      store<u16>(out, vertexAt(cell, load<u8>(next, 2)), INDICES + 4);
    }
  }
  setIndexCount(out >> 1);
}

/** Two bits of a row, moved to where a case has them. */
function spread(row: i32, j: i32): i32 {
  return ((row >> j) & 1) | (((row >> j) & 2) << 1);
}

export function triangulateCells(side: i32, seamed: bool): void {
  for (let k = 0; k < side; k++) {
    for (let i = 0; i < side; i++) {
      const near = rowAt(side, i, k);
      const nearRight = rowAt(side, i + 1, k);
      const far = rowAt(side, i, k + 1);
      const farRight = rowAt(side, i + 1, k + 1);
      const any = near | nearRight | far | farRight;
      const all = near & nearRight & far & farRight;
      for (let left = (any | (any >> 1)) & ~(all & (all >> 1)) & ((1 << side) - 1); left; left &= left - 1) {
        const j = ctz(left);
        const signs =
          spread(near, j) | (spread(nearRight, j) << 1) | (spread(far, j) << 4) | (spread(farRight, j) << 5);
        const patches = load<usize>(signs << 2, REGULAR_CASES);
        const cell = i * STRIDE_X + j * STRIDE_Y + k * STRIDE_Z;
        if (seamed) {
          for (let edge = 0; edge < 12; edge++) store<u16>(edge << 1, vertexAt(cell, edge), CELL_VERTICES);
          addPatches(patches);
        } else {
          addPlainCell(cell, patches);
        }
      }
    }
  }
}
