// What a piece touches, and where the ground is for one that touches none.

import { type Pose, toWorld, unrotate } from '../../base/maths/rotation.js';
import { addScaled, dot, length, normalize, type Vec3, vec3, vectorAt } from '../../base/maths/vector.js';
import { overlapsCapsule } from '../../terrain/query/overlap.js';
import { raycast } from '../../terrain/query/raycast.js';
import type { BodyContact } from './physics.js';
import type { Environment, PieceBody } from './piece-body.js';

/**
 * In voxels: how near the terrain must be to a contact, how far away it is looked for, and how deep a piece is set into
 * it.
 */
const TOUCH = 0.5;
const SEARCH = 16_384;
const SINK = 0.25;
/** In voxels: faces that are further apart do not meet. */
const GAP = 0.1;
/** How many vertices of a mesh rays are cast from. */
const PROBES = 48;

/** Towards the faces and corners of a cube. */
const AROUND = [-1, 1].flatMap((a) => [
  ...[vec3(0, a, 0), vec3(a, 0, 0), vec3(0, 0, a)],
  ...[-1, 1].flatMap((b) => [normalize(vec3(a, b, 1)), normalize(vec3(a, b, -1))]),
]);

interface PieceContact extends Omit<BodyContact, 'localPoint'> {
  /** The point of contact, in the world. */
  readonly point: Vec3;
}

/** The contacts of a piece, as of the last step. */
export function contactsOf(body: PieceBody, against: 'terrain' | 'anything' = 'anything'): PieceContact[] {
  const { physics, voxelSize } = body.env;
  const pose = { position: body.center, rotation: body.entry.motion.rotation };
  return body.rigid
    .contacts(GAP * voxelSize + 2 * physics.terrainSkin, against)
    .map(({ localPoint, normal, otherColliderId }) => ({ point: toWorld(pose, localPoint), normal, otherColliderId }));
}

/**
 * Whether a piece touches the terrain. The world is asked too, since an edit may have removed the ground since the last
 * step. False while that ground is not loaded.
 */
export function touchesTerrain(body: PieceBody): boolean {
  const { host, reader, physics, voxelSize } = body.env;
  const reach = TOUCH * voxelSize + physics.terrainSkin;
  const contacts = contactsOf(body, 'terrain');
  return reader.read(() => contacts.some(({ point }) => overlapsCapsule(host.surface, point, point, reach))) ?? false;
}

function distanceToGround({ host, voxelSize }: Environment, from: Vec3, way: Vec3, most = Infinity): number {
  return raycast(host.surface, from, way, Math.min(most, SEARCH * voxelSize))?.distance ?? Infinity;
}

/**
 * The direction in which a piece is pulled. With no pull, as when a game applies gravity in impulses, it is towards the
 * nearest ground.
 */
function downFor(body: PieceBody): Vec3 | null {
  const [pull, { center }] = [body.rigid.acceleration(), body];
  if (length(pull) > 0) return normalize(pull);
  let [down, least] = [null as Vec3 | null, Infinity];
  for (const way of AROUND) {
    const distance = distanceToGround(body.env, center, way, least);
    if (distance < least) [down, least] = [way, distance];
  }
  return down;
}

/** How far a piece can go in a direction before it meets the terrain. */
function clearance(body: PieceBody, way: Vec3): number {
  const [pose, { positions }] = [body.read(), body.shape.mesh];
  const corner = (i: number): Vec3 => vectorAt(positions, 3 * i);
  const ownWay = unrotate(pose.rotation, way);
  const count = positions.length / 3;
  const stride = Math.ceil(count / PROBES);
  let least = Infinity;
  // Vertices that are near in the list are near in space, so the foremost of each run are spread over the underside.
  for (let first = 0; first < count && least > 0; first += stride) {
    let foremost = corner(first);
    for (let i = first + 1; i < Math.min(first + stride, count); i++) {
      if (dot(corner(i), ownWay) > dot(foremost, ownWay)) foremost = corner(i);
    }
    least = Math.min(least, distanceToGround(body.env, toWorld(pose, foremost), way, least));
  }
  return least;
}

/**
 * The pose of a piece on the ground beneath it, or null if it would fall for ever. A piece with no pull and no ground
 * stays put. Call it in `whenLoaded`.
 */
export function setDown(body: PieceBody): Pose | null {
  const { position, rotation } = body.read();
  const down = downFor(body);
  if (!down) return { position, rotation };
  const gap = clearance(body, down);
  if (gap === Infinity) return length(body.rigid.acceleration()) > 0 ? null : { position, rotation };
  return { position: gap > 0 ? addScaled(position, down, gap + SINK * body.env.voxelSize) : position, rotation };
}

/**
 * Whether a piece will never land: there is no ground either where it is pulled or where it is going. Undefined while
 * that ground is not loaded.
 */
export function isLost(body: PieceBody): boolean | undefined {
  const [{ center, env }, pull] = [body, body.rigid.acceleration()];
  const { velocity } = body.read();
  // A piece that rises will come down.
  if (dot(velocity, pull) < 0) return false;
  const ways = [pull, velocity].filter((way) => length(way) > 0).map(normalize);
  return ways.length > 0 && env.reader.read(() => ways.every((way) => distanceToGround(env, center, way) === Infinity));
}
