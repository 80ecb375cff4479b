// The result of a cast, and the queries that a character controller needs.
import type { Box } from '../../base/maths/box.js';
import type { Vec3 } from '../../base/maths/vector.js';

export interface Hit {
  point: Vec3;
  normal: Vec3;
  distance: number;
  material: number;
}

/** The LOD 0 surface as something to collide with: anywhere, streamed or not, with every resolved edit. In metres. */
export interface CollisionSurface {
  readonly voxelSize: number;
  /** Negative is solid. Only roughly a distance: a field's gradient can have any length. */
  densityAt(point: Vec3): number;
  /** The triangles of the cells that the box touches: nine numbers each, counter-clockwise seen from the air. */
  trianglesIn(box: Box): number[];
}
