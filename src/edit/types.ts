import type { Box, Quat, Vec3 } from '../core/geometry.js';
import type { VoxelModel } from '../model/model.js';

export type Shape =
  | { type: 'sphere'; center: Vec3; radius: number }
  | { type: 'box'; center: Vec3; size: Vec3; rotation?: Quat }
  | { type: 'capsule'; from: Vec3; to: Vec3; radius: number }
  /** A model point p lands at position + rotation * (scale * p). */
  | { type: 'model'; model: VoxelModel; position: Vec3; rotation?: Quat; scale?: number };

/** `blend` rounds the rim where the shape meets the ground, over that many metres. Default 0, a sharp rim. */
export type Action =
  | { type: 'dig'; blend?: number }
  /** Fills the air in the shape with `material` (default 0). Ground that is already there keeps its own. */
  | { type: 'build'; blend?: number; material?: number }
  | { type: 'paint'; material: number };

export type Edit = Action & { shape: Shape };

/**
 * Acts on a sphere at the hit. `pierce` acts on the whole ray up to `reach` instead: a tunnel, or a column. It misses
 * only if it hits nothing and changes nothing.
 */
export type RayTool = Action & { radius: number; reach: number; pierce?: boolean };

export interface EditResult {
  revision: number;
  /** As applied: give these to another world's `edit` and it ends up the same. */
  edits: Edit[];
  /** Holds the shapes, and every sample that changed. */
  bounds: Box;
}
