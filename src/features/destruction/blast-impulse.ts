// The impulse of an explosion. It follows the area that a body shows, and falls off with the square of the distance.

import {
  addScaled,
  distanceBetween,
  dot,
  length,
  normalize,
  scale,
  subtract,
  type Vec3,
  vec3,
  ZERO,
} from '../../base/maths/vector.js';
import type { Blast } from './geometry/piece-data.js';
import type { PushableBody } from './physics.js';
import type { PieceBody } from './piece-body.js';

/** At the rim of a blast of strength 1: newton-seconds on a square metre, for each metre of its radius. */
const IMPULSE = 7000;
/** In metres a second: the speed of the blast's wind there. The lightest bodies reach it, and none goes faster. */
export const WIND_SPEED = 10;
/** As a share of the blast's radius: the impulse grows no more within this distance. */
const CORE_RADIUS = 0.5;
/** The speeds that a push may give, in metres a second. A weaker push would only wake things. */
const SPEEDS = { min: 0.05, max: 200 };
/** How far from its centre towards the blast a piece is struck, which makes it tumble. */
const LEVERAGE = 0.3;

const windAt = ({ radius, strength }: Blast, distance: number): number =>
  strength * WIND_SPEED * (radius / Math.max(distance, CORE_RADIUS * radius)) ** 2;

function impulseOn(blast: Blast, away: Vec3, center: Vec3, mass: number, area: () => number): Vec3 | null {
  const wind = windAt(blast, distanceBetween(center, blast.position));
  if (wind < SPEEDS.min || !(mass > 0)) return null;
  const speed = Math.min(wind * Math.min((IMPULSE * blast.radius * area()) / (mass * WIND_SPEED), 1), SPEEDS.max);
  return scale(length(away) > 0 ? normalize(away) : vec3(0, 1, 0), speed * mass);
}

export function pushGameBody(body: PushableBody, blast: Blast): void {
  const { center, mass } = body;
  const impulse = impulseOn(blast, subtract(center, blast.position), center, mass, () => {
    const { x, y, z } = body.halfSize();
    return (4 * (x * y + y * z + z * x)) / 3;
  });
  if (impulse) body.applyImpulse(impulse);
}

/** `opening` points out of the crater that the piece was cut from. Its length is 1 in open ground, and 0 in a cave. */
export function pushPiece({ rigid, center, shape }: PieceBody, blast: Blast, opening = ZERO): void {
  const radial = subtract(center, blast.position);
  // The crater's floor turns back what is driven into it.
  const away = addScaled(radial, opening, length(radial) - Math.min(dot(radial, opening), 0));
  const impulse = impulseOn(blast, away, center, shape.mass, () => shape.volume ** (2 / 3));
  if (!impulse) return;
  const nearest = rigid.nearestPoint(blast.position) ?? center;
  rigid.applyImpulse(impulse, addScaled(center, subtract(nearest, center), LEVERAGE));
}
