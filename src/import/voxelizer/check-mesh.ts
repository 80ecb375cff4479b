// Checks and copies the shape of a mesh that a caller gives.
import { checkObject, invalid, show } from '../../base/check.js';
import { KarstError } from '../../base/error.js';
import { MAX_TRIANGLES, MAX_VERTICES } from '../limits.js';
import type { TriangleMesh } from '../types.js';
import type { VoxelizeJob } from './job.js';

const LARGEST_FLOAT32 = 3.4028234663852886e38;

/** Returns a copy of the shape. Any arrays of numbers are accepted, such as three.js's 16-bit indices. */
export function checkMesh(value: TriangleMesh): Pick<VoxelizeJob, 'positions' | 'indices'> {
  const mesh = checkObject(value, 'mesh');
  if (mesh instanceof Promise) throw new KarstError('invalid-argument', 'mesh is a promise. Await loadMesh() first.');
  const positions = checkTriples(mesh.positions, 'mesh.positions', MAX_VERTICES, 'vertices');
  const indices = checkTriples(mesh.indices, 'mesh.indices', MAX_TRIANGLES, 'triangles');
  checkPositions(positions);
  const ownIndices = checkIndices(indices, positions.length / 3);
  const precise = mesh.precisePositions;
  const isCurrent =
    precise instanceof Float64Array &&
    precise.length === positions.length &&
    precise.every((part, i) => Math.fround(part) === positions[i]);
  const best = isCurrent ? precise : positions;
  const ownPositions = best instanceof Float32Array ? best.slice() : new Float64Array(best);
  gatherCollapsed(ownPositions, ownIndices);
  return { positions: ownPositions, indices: ownIndices };
}

/**
 * Moves the triangles that have two corners in one place onto a vertex of the surface. They add nothing to it, but
 * one far away, as from a node scaled to zero, would stretch the lattice until the rest was a blob.
 */
function gatherCollapsed(positions: Float32Array | Float64Array, indices: Uint32Array): void {
  let sound = 0;
  while (sound < indices.length && isCollapsed(positions, indices, sound)) sound += 3;
  if (sound === indices.length) return;
  for (let at = 0; at < indices.length; at += 3) {
    // Most triangles are cleared by x alone, which matters on the way to a GPU.
    const a = positions[indices[at] * 3];
    const b = positions[indices[at + 1] * 3];
    const c = positions[indices[at + 2] * 3];
    if (a !== b && b !== c && c !== a) continue;
    if (isCollapsed(positions, indices, at)) indices.fill(indices[sound], at, at + 3);
  }
}

const meet = (positions: ArrayLike<number>, a: number, b: number): boolean =>
  positions[a] === positions[b] && positions[a + 1] === positions[b + 1] && positions[a + 2] === positions[b + 2];

function isCollapsed(positions: ArrayLike<number>, indices: Uint32Array, at: number): boolean {
  const a = indices[at] * 3;
  const b = indices[at + 1] * 3;
  const c = indices[at + 2] * 3;
  return meet(positions, a, b) || meet(positions, b, c) || meet(positions, c, a);
}

function checkPositions(positions: ArrayLike<number>): void {
  if (positions instanceof Float32Array && Number.isFinite(sumOfTriples(positions))) return;
  for (let i = 0; i < positions.length; i++) {
    const part = positions[i];
    if (typeof part === 'number' && Math.abs(part) <= LARGEST_FLOAT32) continue;
    throw invalid(`mesh.positions[${i}]`, 'a finite 32-bit number', part);
  }
}

/** The sum is finite exactly when every value is, since 32-bit numbers cannot overflow a double's sum. */
function sumOfTriples(values: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i += 3) sum += values[i] + values[i + 1] + values[i + 2];
  return sum;
}

function checkIndices(indices: ArrayLike<number>, vertexCount: number): Uint32Array {
  const copy = new Uint32Array(indices);
  if (indices instanceof Uint32Array && triplesAreBelow(copy, vertexCount)) return copy;
  for (let i = 0; i < copy.length; i++) {
    if (copy[i] < vertexCount && copy[i] === indices[i]) continue;
    const message = `mesh.indices[${i}] is ${show(indices[i])}, but the mesh has vertices 0 to ${vertexCount - 1}.`;
    throw new KarstError('invalid-argument', message);
  }
  return copy;
}

function triplesAreBelow(values: Uint32Array, limit: number): boolean {
  for (let i = 0; i < values.length; i += 3) {
    if (values[i] >= limit || values[i + 1] >= limit || values[i + 2] >= limit) return false;
  }
  return true;
}

function checkTriples(value: unknown, name: string, limit: number, unit: string): ArrayLike<number> {
  const isList = Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
  if (!isList) throw invalid(name, 'a typed array', value);
  const list = value as ArrayLike<number>;
  if (list.length === 0) throw new KarstError('invalid-argument', `The mesh has no ${unit}: ${name} is empty.`);
  if (list.length % 3 !== 0) throw invalid(`${name}.length`, 'a multiple of 3', list.length);
  if (list.length > limit * 3) {
    throw new KarstError('limit', `The mesh has ${list.length / 3} ${unit}, past the limit of ${limit}. Simplify it.`);
  }
  return list;
}
