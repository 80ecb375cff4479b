// Lets pieces and rubble be drawn in step with a TerrainView, without adding to the view's public members.
import type { Material, Object3D } from 'three';

export interface ViewListener {
  /** Called at the end of each update, with the revision that the view shows and its material for LOD 0. */
  onUpdate(revision: number, material: Material): void;
  /** Called when the view is disposed. */
  dispose(): void;
}

/** The listeners of each TerrainView. A disposed view has no entry. */
export const viewListenersOf = new WeakMap<Object3D, Set<ViewListener>>();
