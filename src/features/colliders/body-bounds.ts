// How much room a body takes: what decides which blocks it needs, and whether it is buried.

import { rotatedHalfSize } from '../../base/maths/box.js';
import { type Quat, rotate } from '../../base/maths/rotation.js';
import { add, type Vec3 } from '../../base/maths/vector.js';

/** An axis-aligned box round a body, in the body's own frame unless it has been placed. */
export interface BodyBounds {
  readonly center: Vec3;
  /** Half the sides of the box. */
  readonly half: Vec3;
  /** Points of the body that are tested against the ground: at least one for each solid part, the largest part's first. */
  readonly probes: readonly Vec3[];
}

/** The bounds of a body that has been rotated, and then moved to `position`. */
export function placeBounds({ center, half, probes }: BodyBounds, position: Vec3, rotation: Quat): BodyBounds {
  const move = (point: Vec3): Vec3 => add(position, rotate(rotation, point));
  return { center: move(center), half: rotatedHalfSize(rotation, half), probes: probes.map(move) };
}
