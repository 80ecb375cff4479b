// Rapier's queries see new ground only after a step. A character controller that runs before that step can walk into
// the ground, and would stay stuck there. Such a move is found afterwards, and taken back.
import { subtract, type Vec3 } from '../../base/maths/vector.js';
import type { Collider } from './rapier-api.js';

/** Whether the colliders, which have just moved by `move`, have thereby entered any of `ground`. */
export function hasEntered(colliders: readonly Collider[], move: Vec3, ground: readonly Collider[]): boolean {
  const overlapsAt = (place: (position: Vec3) => Vec3): boolean =>
    colliders.some((collider) => {
      const position = place(collider.translation());
      return ground.some((part) => part.intersectsShape(collider.shape, position, collider.rotation()));
    });
  return overlapsAt((position) => position) && !overlapsAt((position) => subtract(position, move));
}
