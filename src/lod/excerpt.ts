// The part of the edit octree that some slots read. It travels with their jobs, so mesh workers keep no edits.
import { BLOCK_SIDE } from '../storage/block.js';
import { isBranch, type Octree, ROOT_MIN, ROOT_SIDE } from '../storage/octree.js';
import type { Slot } from './layout.js';

/** A slot reads only the lines of its lattice, and the samples next to them. */
function reads(slot: Slot, x: number, y: number, z: number, side: number): boolean {
  const size = BLOCK_SIDE << slot.lod;
  const within = (low: number, index: number): boolean => low <= (index + 1) * size + 1 && low + side >= index * size;
  if (!within(x, slot.x) || !within(y, slot.y) || !within(z, slot.z)) return false;
  const spacing = (1 << slot.lod) >> (slot.seams === 0 ? 0 : 1);
  const nearPlane = (low: number): number => Number(((low + side) & -spacing) >= low - 1);
  return nearPlane(x) + nearPlane(y) + nearPlane(z) >= 2;
}

const isThere = (node: Octree): boolean => node !== null;

export function excerptFor(slots: readonly Slot[], edits: Octree): { edits: Octree; blockCount: number } {
  let blockCount = 0;
  const visit = (node: Octree, among: readonly Slot[], x: number, y: number, z: number, side: number): Octree => {
    if (node === null) return null;
    // Most of the way down from the root is such a chain, whose end is test enough.
    const isLink = isBranch(node) && node.findIndex(isThere) === node.findLastIndex(isThere);
    const readers = isLink ? among : among.filter((slot) => reads(slot, x, y, z, side));
    if (readers.length === 0) return null;
    if (!isBranch(node)) {
      blockCount++;
      return node;
    }
    const half = side / 2;
    const children = node.map((child, octant) =>
      visit(child, readers, x + (octant & 1) * half, y + ((octant >> 1) & 1) * half, z + (octant >> 2) * half, half),
    );
    return children.some((child) => child !== null) ? children : null;
  };
  return { edits: visit(edits, slots, ROOT_MIN, ROOT_MIN, ROOT_MIN, ROOT_SIDE), blockCount };
}
