// The difference between two versions of an octree, small enough to post between threads.
import { branch, childOf, isBranch, type Octree } from './octree.js';

/** Undefined where nothing changed. */
export type Patch = { readonly node: Octree } | readonly Patch[] | undefined;

export function difference(before: Octree, after: Octree): Patch {
  if (before === after) return undefined;
  if (!isBranch(before) || !isBranch(after)) return { node: after };
  return after.map((child, octant) => difference(before[octant], child));
}

export function patched(before: Octree, patch: Patch): Octree {
  if (patch === undefined) return before;
  if ('node' in patch) return patch.node;
  return branch(patch.map((part, octant) => patched(childOf(before, octant), part)));
}
