// The parts of an octree that an edit replaced, as they were before and after. They share their blocks with the trees.
import { bytesOf, NODE_BYTES } from './block.js';
import { childOf, isBranch, type Octree } from './octree.js';

/** Undefined where nothing changed. */
export type Change = { readonly before: Octree; readonly after: Octree } | readonly Change[] | undefined;

export function changeBetween(before: Octree, after: Octree): Change {
  if (before === after) return undefined;
  if (!isBranch(before) || !isBranch(after)) return { before, after };
  return after.map((child, octant) => changeBetween(before[octant], child));
}

function partOf(change: NonNullable<Change>, octant: number): Change {
  if (!('before' in change)) return change[octant];
  return changeBetween(childOf(change.before, octant), childOf(change.after, octant));
}

/** One change for two that came one straight after the other. */
export function joinChanges(first: Change, second: Change): Change {
  if (!first || !second) return first ?? second;
  if ('before' in first && 'before' in second) return { before: first.before, after: second.after };
  return Array.from({ length: 8 }, (_, octant) => joinChanges(partOf(first, octant), partOf(second, octant)));
}

/** A copy of as much of a change as lies in the cubes that the others changed. */
export function partWithin(change: Change, others: readonly Change[]): Change {
  const masks = others.filter((other) => other !== undefined);
  if (!change || masks.length === 0) return undefined;
  if ('before' in change && masks.some((mask) => 'before' in mask)) return { ...change };
  const parts = Array.from({ length: 8 }, (_, octant) =>
    partWithin(
      partOf(change, octant),
      masks.map((mask) => partOf(mask, octant)),
    ),
  );
  return parts.some(Boolean) ? parts : undefined;
}

export function reversed(change: Change): Change {
  return change && ('before' in change ? { before: change.after, after: change.before } : change.map(reversed));
}

export function treeBytes(node: Octree): number {
  if (node === null) return 0;
  return isBranch(node) ? node.reduce((sum, child) => sum + treeBytes(child), NODE_BYTES) : bytesOf(node);
}

/** The most memory that keeping it can hold on to. */
export function changeBytes(change: Change): number {
  if (!change) return 0;
  if ('before' in change) return NODE_BYTES + treeBytes(change.before) + treeBytes(change.after);
  return change.reduce((sum, part) => sum + changeBytes(part), NODE_BYTES);
}
