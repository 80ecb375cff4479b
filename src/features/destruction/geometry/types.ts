// The geometry of pieces, as plain data. Nothing here knows of a physics engine.

import type { Box } from '../../../base/maths/box.js';
import type { Quat } from '../../../base/maths/rotation.js';
import type { Vec3 } from '../../../base/maths/vector.js';
import type { Edit } from '../../../terrain/edit/types.js';
import type { MeshArrays } from '../../../terrain/mesh/chunk.js';
import type { ModelData } from '../../../volume/model/model.js';
import type { Octree } from '../../../volume/octree.js';

export type Dig = Edit & { type: 'dig' };
export type Build = Edit & { type: 'build' };

export interface Mass {
  /** In cubic metres: the whole, and by material index. */
  readonly volume: number;
  readonly volumes: Record<number, number>;
  /** In kilograms. */
  readonly mass: number;
  readonly center: Vec3;
  /** The principal moments of inertia about `center`, and the rotation that takes x, y and z to their axes. */
  readonly moments: Vec3;
  readonly axes: Quat;
}

/**
 * All that a piece needs. Lengths are metres in its own frame, where a model point p lies at scale * p. The parts of a
 * shape keep its frame and scale, so they can lie far from the frame's origin.
 */
export interface PieceShape extends Mass {
  /** Every solid sample has a material. */
  readonly model: ModelData;
  readonly scale: number;
  /** Closed. */
  readonly mesh: MeshArrays;
  /** Of the mesh. */
  readonly bounds: Box;
  /** The corners of convex hulls, three numbers each. There is at least one hull, and none is flat. */
  readonly hulls: Float32Array[];
  /** The model, for `readModel`. */
  readonly bytes: Uint8Array;
}

/** What takes the place of a shape. */
export interface Cut {
  /** Largest first. Empty if nothing is left. */
  readonly shapes: PieceShape[];
  /** Cubic metres, by material index. */
  readonly removed: Record<number, number>;
}

/** In the world, in metres. */
export interface Blast {
  readonly position: Vec3;
  readonly radius: number;
  readonly strength: number;
}

export interface FragmentLimits {
  /** An integer. The same seed gives the same fragments. */
  readonly seed: number;
  /** At least 1. A dig that severs more parts than this still returns them all. */
  readonly maxCount: number;
}

export interface Fracture extends FragmentLimits {
  /** In the world. */
  readonly point: Vec3;
  /** In metres: how far from `point` material of hardness 1 turns to rubble. Cells grow with the distance beyond. */
  readonly radius: number;
}

/** The world's edits around an explosion, and the pieces that it has detached already. */
export interface Excavation {
  readonly before: Octree;
  readonly after: Octree;
  readonly detached: readonly { readonly model: ModelData; readonly position: Vec3 }[];
}

/** `{ model: shape.model, position }` is as a dig would detach it. */
export interface Ejected {
  readonly shape: PieceShape;
  readonly position: Vec3;
}
