import { type Box, divide, subtract, type Vec3, vec3 } from '../core/geometry.js';
import type { SampleBox } from '../storage/octree.js';
import { toLocal } from './pose.js';
import type { PieceShape, Pose } from './types.js';

/** As much of a piece as a job needs. */
export interface Placed extends Pick<PieceShape, 'model' | 'scale' | 'volume' | 'volumes' | 'center'> {
  readonly pose: Pose;
}

/** A point of the world, in the model's voxels. */
export const toSample = ({ model, scale, pose }: Placed, point: Vec3): Vec3 =>
  divide(subtract(divide(toLocal(pose, point), scale), model.origin), model.voxelSize);

export const cornersOf = ({ min, max }: Box): Vec3[] =>
  Array.from({ length: 8 }, (_, i) => vec3((i & 1 ? max : min).x, (i & 2 ? max : min).y, (i & 4 ? max : min).z));

/** The points and the margin are in voxels. */
export function boxAround(points: readonly Vec3[], margin: number): SampleBox {
  const along = (['x', 'y', 'z'] as const).map((axis) => points.map((point) => point[axis]));
  const [minX, minY, minZ] = along.map((values) => Math.floor(Math.min(...values) - margin));
  const [maxX, maxY, maxZ] = along.map((values) => Math.ceil(Math.max(...values) + margin));
  return { minX, minY, minZ, maxX, maxY, maxZ };
}
