// The part of the edit octree that some slots read. It travels with their jobs, so mesh workers keep no edits.
import { BLOCK_SIDE } from '../../volume/block.js';
import { isBranch, type Octree, ROOT_MIN, ROOT_SIDE } from '../../volume/octree.js';
import type { Slot } from './layout.js';

const within = (low: number, side: number, index: number, size: number): boolean =>
  low <= (index + 1) * size + 1 && low + side >= index * size;

const nearPlane = (low: number, side: number, spacing: number): number => Number(((low + side) & -spacing) >= low - 1);

/** A slot reads only the lines of its lattice, and the samples next to them. */
function reads(slot: Slot, x: number, y: number, z: number, side: number): boolean {
  const size = BLOCK_SIDE << slot.lod;
  if (!within(x, side, slot.x, size) || !within(y, side, slot.y, size) || !within(z, side, slot.z, size)) return false;
  const spacing = (1 << slot.lod) >> (slot.seams === 0 ? 0 : 1);
  return nearPlane(x, side, spacing) + nearPlane(y, side, spacing) + nearPlane(z, side, spacing) >= 2;
}

const isThere = (node: Octree): boolean => node !== null;

/** It runs for every job while a player digs, so it allocates little but its result. */
export function excerptFor(slots: readonly Slot[], edits: Octree): { edits: Octree; blockCount: number } {
  let blockCount = 0;
  // Each visit moves its readers to the front, among those of its parent.
  const sorted = [...slots];
  const gatherReaders = (among: number, x: number, y: number, z: number, side: number): number => {
    let readers = 0;
    for (let i = 0; i < among; i++) {
      const slot = sorted[i];
      if (!reads(slot, x, y, z, side)) continue;
      sorted[i] = sorted[readers];
      sorted[readers++] = slot;
    }
    return readers;
  };
  const visit = (node: Octree, among: number, x: number, y: number, z: number, side: number): Octree => {
    // Most of the way down from the root is such a chain, whose end is test enough.
    const isLink = isBranch(node) && node.findIndex(isThere) === node.findLastIndex(isThere);
    const readers = isLink ? among : gatherReaders(among, x, y, z, side);
    if (readers === 0) return null;
    if (!isBranch(node)) {
      blockCount++;
      return node;
    }
    const half = side / 2;
    let children: Octree[] | null = null;
    for (let octant = 0; octant < node.length; octant++) {
      const child = node[octant];
      const part =
        child &&
        visit(child, readers, x + (octant & 1) * half, y + ((octant >> 1) & 1) * half, z + (octant >> 2) * half, half);
      if (part === null) continue;
      children ??= node.map((): Octree => null);
      children[octant] = part;
    }
    return children;
  };
  return { edits: edits && visit(edits, slots.length, ROOT_MIN, ROOT_MIN, ROOT_MIN, ROOT_SIDE), blockCount };
}
