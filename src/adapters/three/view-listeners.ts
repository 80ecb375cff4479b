import type { Material, Object3D } from 'three';

/** What is drawn in step with a view's terrain. */
export interface ViewListener {
  /** Ends each update of the view, which now shows that revision, and draws LOD 0 with that material. */
  onUpdate(revision: number, material: Material): void;
  dispose(): void;
}

/** For each view, until it is disposed. */
export const viewListenersOf = new WeakMap<Object3D, Set<ViewListener>>();
