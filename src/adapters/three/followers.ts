import type { Material, Object3D } from 'three';

/** What is drawn in step with a view's terrain. */
export interface Follower {
  /** Ends each update of the view, which now shows that revision, and draws LOD 0 with that material. */
  follow(revision: number, material: Material): void;
  dispose(): void;
}

/** For each view, until it is disposed. */
export const followersOf = new WeakMap<Object3D, Set<Follower>>();
