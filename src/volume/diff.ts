// The difference between two versions of an octree: the nodes that were replaced. A diff shares its blocks with the trees,
// and has no lazy branch.
import { NODE_BYTES } from './block.js';
import { branch, byOctant, childOf, childrenOf, isBranch, type Octree, plain, ROOT_CUBE, treeBytes } from './octree.js';
import { type Cube, childCube, meetsCube } from './sample-box.js';

/** A replacement, or a diff for each of eight children. Undefined where nothing changed. */
type Diff<Replacement> = Replacement | readonly Diff<Replacement>[] | undefined;
/** A diff that can be applied, reversed and joined. */
export type OctreeDiff = Diff<{ readonly from: Octree; readonly to: Octree }>;
/** A diff that can only be applied. It is what a worker posts, since the receiver already has the old nodes. */
export type ForwardDiff = Diff<{ readonly to: Octree }>;

export function diffBetween(from: Octree, to: Octree): OctreeDiff {
  if (from === to) return undefined;
  if (!isBranch(from) || !isBranch(to)) return { from: plain(from), to: plain(to) };
  const before = childrenOf(from);
  return childrenOf(to).map((child, octant) => diffBetween(before[octant], child));
}

export const forwardOnly = (diff: OctreeDiff): ForwardDiff =>
  diff && ('to' in diff ? { to: diff.to } : diff.map(forwardOnly));

/** What changed in one cube. It can be applied to a tree that has changed elsewhere. */
export function diffInCube(from: Octree, to: Octree, inner: Cube, cube = ROOT_CUBE): ForwardDiff {
  if (from === to || !meetsCube(...cube, inner)) return undefined;
  if (cube[3] === inner[3]) return forwardOnly(diffBetween(from, to));
  return byOctant((i) => diffInCube(childOf(from, i), childOf(to, i), inner, childCube(cube, i)));
}

export const reversed = (diff: OctreeDiff): OctreeDiff =>
  diff && ('to' in diff ? { from: diff.to, to: diff.from } : diff.map(reversed));

export function applyDiff(node: Octree, diff: ForwardDiff): Octree {
  if (!diff) return node;
  if ('to' in diff) return diff.to;
  return branch(diff.map((part, octant) => applyDiff(childOf(node, octant), part)));
}

/** The part of a diff that lies in one octant. */
export function childDiff(diff: NonNullable<OctreeDiff>, octant: number): OctreeDiff {
  return 'to' in diff ? diffBetween(childOf(diff.from, octant), childOf(diff.to, octant)) : diff[octant];
}

/** One diff for two that came one straight after the other. */
export function joinDiffs(first: OctreeDiff, second: OctreeDiff): OctreeDiff {
  if (!first || !second) return first ?? second;
  if ('to' in first && 'to' in second) return { from: first.from, to: second.to };
  return byOctant((octant) => joinDiffs(childDiff(first, octant), childDiff(second, octant)));
}

/** A copy of as much of a diff as lies in the cubes that the others changed. */
export function partWithin(diff: OctreeDiff, others: readonly OctreeDiff[]): OctreeDiff {
  const masks = others.filter((other) => other !== undefined);
  if (!diff || masks.length === 0) return undefined;
  if ('to' in diff && masks.some((mask) => 'to' in mask)) return { ...diff };
  const parts = byOctant((octant) =>
    partWithin(
      childDiff(diff, octant),
      masks.map((mask) => childDiff(mask, octant)),
    ),
  );
  return parts.some(Boolean) ? parts : undefined;
}

/** The most memory that a diff can keep alive. */
export function diffBytes(diff: OctreeDiff): number {
  if (!diff) return 0;
  if ('to' in diff) return NODE_BYTES + treeBytes(diff.from) + treeBytes(diff.to);
  return diff.reduce((sum, part) => sum + diffBytes(part), NODE_BYTES);
}
