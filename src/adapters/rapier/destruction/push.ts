// The impulse of an explosion. It follows the area that a body shows, and falls off with the square of the distance.

import {
  addScaled,
  dot,
  length,
  normalize,
  scale,
  subtract,
  type Vec3,
  vec3,
  ZERO,
} from '../../../base/maths/vector.js';
import type { Blast } from '../../../features/destruction/geometry/types.js';
import { outlineOfBody } from '../measure.js';
import type { Origin } from '../origin.js';
import type { Body } from '../rapier-api.js';
import type { Rig } from './rig.js';

/** At the rim of a blast of strength 1: newton-seconds on a square metre, for each metre of its radius. */
const IMPULSE = 7000;
/** In metres a second: what the lightest bodies get there, which the wind cannot drive faster than itself. */
export const WIND = 10;
/** In radii: any nearer, and the impulse grows no more. */
const CORE = 0.5;
/** In metres a second. A weaker push would only wake things. */
const SPEEDS = { min: 0.05, max: 200 };
/** How far from its centre towards the blast a piece is struck, which makes it tumble. */
const LEVERAGE = 0.3;

const windAt = ({ radius, strength }: Blast, distance: number): number =>
  strength * WIND * (radius / Math.max(distance, CORE * radius)) ** 2;

function impulseOn(blast: Blast, away: Vec3, center: Vec3, mass: number, area: () => number): Vec3 | null {
  const wind = windAt(blast, length(subtract(center, blast.position)));
  if (wind < SPEEDS.min || !(mass > 0)) return null;
  const speed = Math.min(wind * Math.min((IMPULSE * blast.radius * area()) / (mass * WIND), 1), SPEEDS.max);
  return scale(length(away) > 0 ? normalize(away) : vec3(0, 1, 0), speed * mass);
}

export function pushBody(body: Body, blast: Blast, origin: Origin): void {
  const center = origin.toWorld(body.worldCom());
  const impulse = impulseOn(blast, subtract(center, blast.position), center, body.mass(), () => {
    const { x, y, z } = outlineOfBody(body).half;
    return (4 * (x * y + y * z + z * x)) / 3;
  });
  if (impulse) body.applyImpulse(impulse, true);
}

/** `mouth` points out of the crater that the piece was cut from. Its length is 1 in open ground, and 0 in a cave. */
export function pushPiece({ body, collider, center, shape, joint: { origin } }: Rig, blast: Blast, mouth = ZERO): void {
  const radial = subtract(center, blast.position);
  // The crater's floor turns back what is driven into it.
  const away = addScaled(radial, mouth, length(radial) - Math.min(dot(radial, mouth), 0));
  const impulse = impulseOn(blast, away, center, shape.mass, () => shape.volume ** (2 / 3));
  if (!impulse) return;
  const middle = origin.toRapier(center);
  const nearest = collider.projectPoint(origin.toRapier(blast.position), true)?.point ?? middle;
  body.applyImpulseAtPoint(impulse, addScaled(middle, subtract(nearest, middle), LEVERAGE), true);
}
