// Where a piece is, and how it moves.

import { NO_ROTATION, type Pose, toWorld } from '../../base/maths/rotation.js';
import { add, cross, subtract, type Vec3, ZERO } from '../../base/maths/vector.js';

export interface Motion extends Pose {
  /** The velocity of the centre of mass, in metres a second. */
  readonly velocity: Vec3;
  /** The angular velocity, in radians a second. */
  readonly spin: Vec3;
}

export const restingAt = (position: Vec3): Motion => ({ position, rotation: NO_ROTATION, velocity: ZERO, spin: ZERO });

/** The velocity of a piece at a `point` of the world. `center` is its centre of mass, in its own frame. */
export const velocityAt = (motion: Motion, center: Vec3, point: Vec3): Vec3 =>
  add(motion.velocity, cross(motion.spin, subtract(point, toWorld(motion, center))));
