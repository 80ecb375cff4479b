// Frames that are moved and turned.

import type { Pose } from '../../features/destruction/geometry/types.js';
import { add, addScaled, cross, type Quat, subtract, type Vec3 } from './vector.js';

export const ZERO: Vec3 = { x: 0, y: 0, z: 0 };
export const UNTURNED: Quat = { x: 0, y: 0, z: 0, w: 1 };

export function unit({ x, y, z, w }: Quat): Quat {
  const size = Math.sqrt(x * x + y * y + z * z + w * w);
  return { x: x / size, y: y / size, z: z / size, w: w / size };
}

/** The rotation has unit length. */
export function rotate(rotation: Quat, vector: Vec3): Vec3 {
  const turned = cross(rotation, vector);
  return addScaled(addScaled(vector, turned, 2 * rotation.w), cross(rotation, turned), 2);
}

export const unrotate = ({ x, y, z, w }: Quat, vector: Vec3): Vec3 => rotate({ x, y, z, w: -w }, vector);
export const toWorld = ({ position, rotation }: Pose, point: Vec3): Vec3 => add(position, rotate(rotation, point));
export const toLocal = ({ position, rotation }: Pose, point: Vec3): Vec3 =>
  unrotate(rotation, subtract(point, position));
