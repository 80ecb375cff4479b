// Which slots read which samples: the slots to remesh after an edit, and the edits that a meshing job needs.
import { BLOCK_SHIFT, BLOCK_SIDE } from '../../volume/block.js';
import { excerpt } from '../../volume/excerpt.js';
import { isBranch, type Octree } from '../../volume/octree.js';
import type { PackedTree, Packer } from '../../volume/packed-tree.js';
import { cubeBox, overlaps, type SampleBox, sampleCount } from '../../volume/sample-box.js';
import type { SlotGroups } from './slot-groups.js';
import type { Slot } from './slots.js';

/** The slots of one LOD that read a sample in the box. A slot reads one sample beyond its faces. */
export function readersOf(box: SampleBox, lod: number): SampleBox {
  const shift = BLOCK_SHIFT + lod;
  const [minX, minY, minZ] = [(box.minX - 2) >> shift, (box.minY - 2) >> shift, (box.minZ - 2) >> shift];
  const [maxX, maxY, maxZ] = [(box.maxX + 1) >> shift, (box.maxY + 1) >> shift, (box.maxZ + 1) >> shift];
  return { minX, minY, minZ, maxX, maxY, maxZ };
}

/** Visits the slots that read a sample in the box: at least those among the groups. */
export function forEachReader(
  box: SampleBox,
  lod: number,
  { all }: SlotGroups,
  visit: (x: number, y: number, z: number) => void,
): void {
  const slots = readersOf(box, lod);
  const { minX, minY, minZ, maxX, maxY, maxZ } = slots;
  // A restore edit can change a cube of any size, so the shorter of the two lists is gone through.
  if (sampleCount(slots) <= all.length) {
    for (let z = minZ; z <= maxZ; z++)
      for (let x = minX; x <= maxX; x++) for (let y = minY; y <= maxY; y++) visit(x, y, z);
    return;
  }
  for (const group of all) {
    for (let octant = 0; octant < 8; octant++) {
      const [x, y, z] = [2 * group.x + (octant & 1), 2 * group.y + ((octant >> 1) & 1), 2 * group.z + (octant >> 2)];
      if (overlaps(slots, x, y, z, 1)) visit(x, y, z);
    }
  }
}

/** The box of all the samples that a slot may read. */
export function boxReadBy({ x, y, z, lod }: Slot): SampleBox {
  const side = BLOCK_SIDE << lod;
  return cubeBox(x * side, y * side, z * side, side + 1, 1);
}

const within = (low: number, side: number, index: number, size: number): boolean =>
  low <= (index + 1) * size + 1 && low + side >= index * size;

const nearPlane = (low: number, side: number, spacing: number): number => Number(((low + side) & -spacing) >= low - 1);

/** The distance between the lines of a slot's lattice. A seam has those of the finer neighbour. */
const spacingOf = ({ lod, seams }: Slot): number => (1 << lod) >> (seams === 0 ? 0 : 1);

/** A slot reads only the lines of its lattice, and the samples next to them. */
function reads(slot: Slot, x: number, y: number, z: number, side: number): boolean {
  const size = BLOCK_SIDE << slot.lod;
  if (!within(x, side, slot.x, size) || !within(y, side, slot.y, size) || !within(z, side, slot.z, size)) return false;
  const spacing = spacingOf(slot);
  return nearPlane(x, side, spacing) + nearPlane(y, side, spacing) + nearPlane(z, side, spacing) >= 2;
}

/** What a packed part costs to load and to copy, in blocks. */
const PACKED_WEIGHT = 8;

/**
 * The part of the edit octree that the slots read. It travels with their jobs, so mesh workers keep no edits. `weight`
 * is about its size in blocks. Once that passes `maxWeight`, the rest is left out.
 */
export function excerptFor(
  slots: readonly Slot[],
  root: Octree,
  maxWeight = Infinity,
): { edits: PackedTree; weight: number } {
  let weight = 0;
  const edits = excerpt(root, slots, reads, (node, readers, count) => {
    if (weight > maxWeight) return null;
    if (!isBranch(node)) {
      weight++;
      return node;
    }
    let spacing = Infinity;
    for (let i = 0; i < count; i++) spacing = Math.min(spacing, spacingOf(readers[i]));
    const packed = (node as Packer).packed?.(spacing);
    if (packed !== undefined) weight += PACKED_WEIGHT;
    return packed;
  });
  return { edits, weight };
}
