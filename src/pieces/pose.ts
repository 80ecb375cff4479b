import { add, addScaled, cross, type Quat, subtract, type Vec3 } from '../core/geometry.js';
import type { Pose } from './types.js';

/** The rotation has unit length. */
export function rotate(rotation: Quat, vector: Vec3): Vec3 {
  const turned = cross(rotation, vector);
  return addScaled(addScaled(vector, turned, 2 * rotation.w), cross(rotation, turned), 2);
}

export const unrotate = ({ x, y, z, w }: Quat, vector: Vec3): Vec3 => rotate({ x, y, z, w: -w }, vector);
export const toWorld = ({ position, rotation }: Pose, point: Vec3): Vec3 => add(position, rotate(rotation, point));
export const toLocal = ({ position, rotation }: Pose, point: Vec3): Vec3 =>
  unrotate(rotation, subtract(point, position));
