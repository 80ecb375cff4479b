// Which level draws each instance. `limits` are the levels' distances, squared.
import type { Vector3 } from 'three';
import { SPOT_FLOATS } from '../../../features/scatter/protocol.js';
import type { InstanceBatch } from './instance-batch.js';
import { HIDDEN, type Tile } from './tile.js';

/** The share of a level's distance over which its instances give way, one by one, so that no ring shows. */
export const HANDOVER = 0.25;
export const MIXED = -2;

/** By an instance's rank: what its squared distance is multiplied by. */
const HASTE = Float64Array.from({ length: 256 }, (_, rank) => (1 - (HANDOVER * rank) / 256) ** -2);
const GREATEST_HASTE = HASTE[255];

function levelAt(limits: Float64Array, squared: number): number {
  for (let level = 0; level < limits.length; level++) if (squared < limits[level]) return level;
  return HIDDEN;
}

/** The level of every instance between these distances, or MIXED. */
export function sharedLevel(limits: Float64Array, nearest: number, farthest: number): number {
  const level = levelAt(limits, nearest * nearest);
  return level === levelAt(limits, farthest * farthest * GREATEST_HASTE) ? level : MIXED;
}

/** `eye` is measured from the tile's origin. Returns how many instances moved. */
export function chooseLevels(
  tile: Tile,
  eye: Vector3,
  limits: Float64Array,
  batches: readonly InstanceBatch[],
): number {
  const { spots, levels, cleared, count, seed, isRetired } = tile;
  const { x, y, z } = eye;
  let moved = 0;
  for (let index = 0, at = 0; index < count; index++, at += SPOT_FLOATS) {
    const dx = spots[at] - x;
    const dy = spots[at + 1] - y;
    const dz = spots[at + 2] - z;
    // Steps of the golden ratio give neighbours very different ranks.
    const haste = HASTE[(Math.imul(index, 0x9e3779b1) + seed) >>> 24];
    const level = cleared[index] || isRetired ? HIDDEN : levelAt(limits, (dx * dx + dy * dy + dz * dz) * haste);
    const before = levels[index];
    if (level === before) continue;
    if (before !== HIDDEN) batches[before].erase(tile.slots[index]);
    if (level !== HIDDEN) batches[level].insert(tile, index);
    levels[index] = level;
    moved++;
  }
  return moved;
}
