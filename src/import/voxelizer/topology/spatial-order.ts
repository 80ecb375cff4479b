// Sorts triangles so that neighbours lie together in memory, which keeps every later pass in the cache.
import type { MeshLattice } from '../grid/lattice.js';

const CELL_BITS = 5;
const CELLS_ACROSS = 1 << CELL_BITS;
/** A cell's coordinate with two zeros between its bits. */
const SPREAD = Uint16Array.from({ length: CELLS_ACROSS }, (_, cell) => {
  let spread = 0;
  for (let bit = 0; bit < CELL_BITS; bit++) spread |= ((cell >> bit) & 1) << (3 * bit);
  return spread;
});

/** Sorts triangles along a Morton curve. Those with the same corners, in whatever turn, keep their order. */
export function inSpatialOrder(
  positions: ArrayLike<number>,
  indices: Uint32Array,
  { min, max }: MeshLattice,
): Uint32Array {
  const vertexKeys = new Uint16Array(positions.length / 3);
  const scale = CELLS_ACROSS / Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
  for (let axis = 0; axis < 3; axis++) addAxis(vertexKeys, positions, axis, min[axis], scale);
  const keys = lowestKeys(vertexKeys, indices);
  return scatter(indices, keys, startsOf(keys));
}

function addAxis(keys: Uint16Array, positions: ArrayLike<number>, axis: number, low: number, scale: number): void {
  for (let vertex = 0; vertex < keys.length; vertex++) {
    // Unused vertices may lie anywhere.
    const cell = Math.max(Math.min(((positions[vertex * 3 + axis] - low) * scale) | 0, CELLS_ACROSS - 1), 0);
    keys[vertex] |= SPREAD[cell] << axis;
  }
}

function lowestKeys(vertexKeys: Uint16Array, indices: Uint32Array): Uint16Array {
  const keys = new Uint16Array(indices.length / 3);
  for (let triangle = 0, at = 0; triangle < keys.length; triangle++, at += 3) {
    keys[triangle] = Math.min(vertexKeys[indices[at]], vertexKeys[indices[at + 1]], vertexKeys[indices[at + 2]]);
  }
  return keys;
}

/** Where the triangles of each key begin. */
function startsOf(keys: Uint16Array): Int32Array {
  const starts = new Int32Array((1 << (3 * CELL_BITS)) + 1);
  for (let triangle = 0; triangle < keys.length; triangle++) starts[keys[triangle] + 1]++;
  for (let key = 1; key < starts.length; key++) starts[key] += starts[key - 1];
  return starts;
}

function scatter(indices: Uint32Array, keys: Uint16Array, starts: Int32Array): Uint32Array {
  const sorted = new Uint32Array(indices.length);
  for (let triangle = 0; triangle < keys.length; triangle++) {
    const to = starts[keys[triangle]]++ * 3;
    for (let corner = 0; corner < 3; corner++) sorted[to + corner] = indices[triangle * 3 + corner];
  }
  return sorted;
}
