// Cuts out the part of an octree that a job reads, so that only that part is sent to a worker or the GPU.
import type { Block } from './block.js';
import { type Branch, childrenOf, isBranch, isPlainBranch, type Octree, ROOT_MIN, ROOT_SIDE } from './octree.js';
import type { PackedTree, Packer } from './packed-tree.js';
import { overlaps, type SampleBox } from './sample-box.js';

const isPresent = (node: Octree): boolean => node !== null;

/** Gives what stands for a node in an excerpt, or undefined to have a branch cut further. The first `count` read it. */
type Taker<Reader> = (node: Block | Branch, readers: readonly Reader[], count: number) => PackedTree | undefined;

/**
 * The stored nodes that any of the `readers` reads. `reads` tests a cube of samples, and must be true of a cube if it is
 * true of any part of it.
 *
 * This runs for every meshing job while a player digs, so the walk allocates only the branches of its result.
 */
export function excerpt<Reader>(
  root: Octree,
  readers: readonly Reader[],
  reads: (reader: Reader, x: number, y: number, z: number, side: number) => boolean,
  take: Taker<Reader>,
): PackedTree {
  // Each visit moves its own readers to the front of this list, among those of its parent.
  const sorted = [...readers];
  const gatherReaders = (among: number, x: number, y: number, z: number, side: number): number => {
    let count = 0;
    for (let i = 0; i < among; i++) {
      const reader = sorted[i];
      if (!reads(reader, x, y, z, side)) continue;
      sorted[i] = sorted[count];
      sorted[count++] = reader;
    }
    return count;
  };
  const visit = (node: Block | Branch, among: number, x: number, y: number, z: number, side: number): PackedTree => {
    const isPlain = isPlainBranch(node);
    // Most branches near the root have one child, so testing that child is enough.
    const hasOneChild = isPlain && node.findIndex(isPresent) === node.findLastIndex(isPresent);
    const count = hasOneChild ? among : gatherReaders(among, x, y, z, side);
    if (count === 0) return null;
    const taken = isPlain ? undefined : take(node, sorted, count);
    if (taken !== undefined) return taken;
    const children = childrenOf(node as Branch);
    const half = side / 2;
    let parts: PackedTree[] | null = null;
    for (let octant = 0; octant < 8; octant++) {
      const child = children[octant];
      const part =
        child &&
        visit(child, count, x + (octant & 1) * half, y + ((octant >> 1) & 1) * half, z + (octant >> 2) * half, half);
      if (part === null) continue;
      parts ??= children.map((): PackedTree => null);
      parts[octant] = part;
    }
    return parts;
  };
  return root && visit(root, readers.length, ROOT_MIN, ROOT_MIN, ROOT_MIN, ROOT_SIDE);
}

/** The stored blocks that overlap any of the boxes, each passed through `mapBlock`. */
export const excerptOf = (
  root: Octree,
  boxes: readonly SampleBox[],
  mapBlock = (block: Block): Block => block,
): Octree => excerpt(root, boxes, overlaps, (node) => (isBranch(node) ? undefined : mapBlock(node))) as Octree;

/** All that overlaps a box, with the regions that are packed left so. */
export const packedExcerptOf = (root: Octree, box: SampleBox): PackedTree =>
  excerpt(root, [box], overlaps, (node) => (isBranch(node) ? (node as Packer).packed?.(0) : node));
