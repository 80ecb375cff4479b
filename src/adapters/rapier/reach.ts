// Where a body can get to in the coming step.

import { boundsOf, middleOf } from '../../base/maths/box.js';
import { rotate } from '../../base/maths/rotation.js';
import { add, addScaled, length, scale, subtract, type Vec3, vec3, ZERO } from '../../base/maths/vector.js';
import type { Sweep } from '../../features/colliders/swept-blocks.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import { halfOf, type Outline, turnedHalf } from './measure.js';
import type { Body, SoftBody } from './rapier-api.js';

/** What is the same for every body in one update. */
export interface Step {
  readonly seconds: number;
  readonly gravity: Vec3;
  readonly voxelSize: number;
  /** In metres a second: Rapier slows anything faster. */
  readonly topSpeed: number;
  /** In metres, added on every side. */
  readonly margin: number;
}

/** In voxels: up to this size a body is taken for a ball, which spares asking how it is turned. */
const SMALL_RADIUS = 2;
/** In voxels: the longest move in one step that gets ground all the way. */
const MAX_TRAVEL = 4096;
/** In voxels: the most that is added round a controlled body for its size, and for its speed. */
const MAX_CONTROLLER_ROOM = 32;
const MAX_CONTROLLER_STRIDE = 128;
/** A controlled body that moves by more than this many times its radius has been teleported. */
const TELEPORT_RADII = 16;
/** How far the workers look ahead: in steps, at most in voxels, and in voxels to each side. */
const STEPS_AHEAD = 30;
const MAX_AHEAD = 128;
const SIDEWAYS = BLOCK_SIDE / 2;

function shortened(travel: Vec3, most: number): Vec3 {
  const distance = length(travel);
  return distance > most ? scale(travel, most / distance) : travel;
}

function sweepAround(center: Vec3, half: Vec3, by: number, travel: Vec3): Sweep {
  const reach = vec3(half.x + by, half.y + by, half.z + by);
  return { min: subtract(center, reach), max: add(center, reach), travel };
}

export function reachOfDynamic(body: Body, position: Vec3, outline: Outline, step: Step, isVehicle: boolean): Sweep {
  const { seconds, voxelSize } = step;
  const pull = addScaled(scale(step.gravity, body.gravityScale()), body.userForce(), body.invMass());
  const velocity = shortened(addScaled(body.linvel(), pull, seconds), step.topSpeed);
  const travel = shortened(scale(velocity, seconds), MAX_TRAVEL * voxelSize);
  // A bounce can send it any way within the step. Wheels look for the ground of the next step, too.
  const bounce = Math.min(length(travel), BLOCK_SIDE * voxelSize) * (isVehicle ? 2 : 1);
  const radius = length(outline.center) + length(outline.half);
  if (radius <= SMALL_RADIUS * voxelSize) return sweepAround(position, ZERO, step.margin + bounce + radius, travel);
  const swing = radius * Math.min(length(body.angvel()) * seconds, 2);
  const rotation = body.rotation();
  const center = add(position, rotate(rotation, outline.center));
  return sweepAround(center, turnedHalf(rotation, outline.half), step.margin + bounce + swing, travel);
}

/** A controller chooses its move after the update, so this allows for a move in any direction from `center`. */
export function reachOfControlled({ center, half }: Outline, lastMove: number, { voxelSize, margin }: Step): Sweep {
  const radius = length(half);
  const room = Math.min(2 * radius, MAX_CONTROLLER_ROOM * voxelSize);
  const stride = lastMove > TELEPORT_RADII * radius ? 0 : Math.min(2 * lastMove, MAX_CONTROLLER_STRIDE * voxelSize);
  return sweepAround(center, half, margin + room + stride, ZERO);
}

export function reachOfSoft(body: SoftBody, origin: Vec3, { seconds, gravity, topSpeed, margin }: Step): Sweep {
  const box = boundsOf(body.particlePositions());
  const fastest = body.particleVelocities().reduce((most, speed) => Math.max(most, Math.abs(speed)), 0);
  const stride = Math.min(fastest + length(gravity) * seconds, topSpeed) * seconds;
  const by = margin + body.particleRadius() + stride;
  return sweepAround(add(origin, middleOf(box)), halfOf(box), by, ZERO);
}

/** Where it is likely to be soon. */
export function ahead(sweep: Sweep, voxelSize: number): Sweep {
  const { travel } = sweep;
  const further = shortened(scale(travel, STEPS_AHEAD), Math.max(MAX_AHEAD * voxelSize, 2 * length(travel)));
  return sweepAround(middleOf(sweep), halfOf(sweep), SIDEWAYS * voxelSize, further);
}
