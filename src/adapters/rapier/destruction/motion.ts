// Where a piece is, and how it moves.

import { NO_ROTATION, type Pose, type Quat, toWorld } from '../../../base/maths/rotation.js';
import { add, cross, length, subtract, type Vec3, vec3, ZERO } from '../../../base/maths/vector.js';

export interface Motion extends Pose {
  /** Of the centre of mass, in metres a second. */
  readonly velocity: Vec3;
  /** In radians a second. */
  readonly spin: Vec3;
}

export const restingAt = (position: Vec3): Motion => ({ position, rotation: NO_ROTATION, velocity: ZERO, spin: ZERO });

/** `center` is the centre of mass in the piece's frame, and `point` is in the world. */
export const velocityAt = (motion: Motion, center: Vec3, point: Vec3): Vec3 =>
  add(motion.velocity, cross(motion.spin, subtract(point, toWorld(motion, center))));

/** In radians, and true only for small angles. */
export function angleBetween(a: Quat, b: Quat): number {
  const sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
  const apart = length(vec3(a.x - sign * b.x, a.y - sign * b.y, a.z - sign * b.z));
  return 2 * length(vec3(apart, a.w - sign * b.w, 0));
}
