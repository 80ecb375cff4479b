// What a piece touches, and where the ground is for one that touches none.

import { type Pose, toWorld, unrotate } from '../../../base/maths/rotation.js';
import { addScaled, dot, length, normalize, scale, type Vec3, vec3, vectorAt } from '../../../base/maths/vector.js';
import { overlapsCapsule } from '../../../terrain/query/overlap.js';
import { raycast } from '../../../terrain/query/raycast.js';
import type { Joint } from '../joint.js';
import type { Collider, Manifold } from '../rapier-api.js';
import type { Rig } from './rig.js';

/** In voxels: how near the terrain must be to a contact, how far off it is looked for, and how deep a piece is set. */
const TOUCH = 0.5;
const SEARCH = 16_384;
const SINK = 0.25;
/** In voxels: faces that are further apart do not meet. */
const GAP = 0.1;
/** Corners of a mesh to cast rays from. */
const PROBES = 48;

const AROUND = [-1, 1].flatMap((a) => [
  ...[vec3(0, a, 0), vec3(a, 0, 0), vec3(0, 0, a)],
  ...[-1, 1].flatMap((b) => [normalize(vec3(a, b, 1)), normalize(vec3(a, b, -1))]),
]);

export interface Contact {
  readonly point: Vec3;
  /** Towards the piece. */
  readonly normal: Vec3;
  readonly other: Collider;
}

function deepestOf(manifold: Manifold, within: number): number {
  let [deepest, least] = [-1, within];
  for (let i = manifold.numContacts() - 1; i >= 0; i--) {
    const distance = manifold.contactDist(i);
    if (distance < least) [deepest, least] = [i, distance];
  }
  return deepest;
}

/** As of the last step: one for each pair of faces that meet. Rapier lists no solver contacts against a trimesh. */
export function contactsOf(joint: Joint, rig: Rig, accepts = (_: Collider) => true): Contact[] {
  const { rapierWorld, ground, world } = joint;
  const [others, contacts]: [Collider[], Contact[]] = [[], []];
  const [pose, within] = [
    { position: rig.center, rotation: rig.entry.motion.rotation },
    GAP * world.voxelSize + 2 * ground.skin,
  ];
  rapierWorld.contactPairsWith(rig.collider, (other) => others.push(other));
  for (const other of others) {
    if (!other || !accepts(other)) continue;
    rapierWorld.contactPair(rig.collider, other, (manifold, isFlipped) => {
      const index = deepestOf(manifold, within);
      const point = index >= 0 && (isFlipped ? manifold.localContactPoint2(index) : manifold.localContactPoint1(index));
      if (!point) return;
      contacts.push({ point: toWorld(pose, point), normal: scale(manifold.normal(), isFlipped ? 1 : -1), other });
    });
  }
  return contacts;
}

/** The terrain is asked too, since an edit may have taken it away since the last step. */
export function touchesTerrain(joint: Joint, rig: Rig): boolean {
  const { host, ground, world } = joint;
  const reach = TOUCH * world.voxelSize + ground.skin;
  const contacts = contactsOf(joint, rig, ({ handle }) => ground.handles.has(handle));
  return contacts.some(({ point }) => overlapsCapsule(host.surface, point, point, reach));
}

function distanceToGround({ host, world }: Joint, from: Vec3, way: Vec3, most = Infinity): number {
  return raycast(host.surface, from, way, Math.min(most, SEARCH * world.voxelSize))?.distance ?? Infinity;
}

/** Where it is pulled. If nothing shows that, as when a game applies gravity in impulses: to the nearest ground. */
function downFor(joint: Joint, rig: Rig): Vec3 | null {
  const { pull, center } = rig;
  if (length(pull) > 0) return normalize(pull);
  let [down, least] = [null as Vec3 | null, Infinity];
  for (const way of AROUND) {
    const distance = distanceToGround(joint, center, way, least);
    if (distance < least) [down, least] = [way, distance];
  }
  return down;
}

/** How far it can go that way before it meets the terrain. */
function clearance(joint: Joint, rig: Rig, way: Vec3): number {
  const [pose, { positions }] = [rig.read(), rig.shape.mesh];
  const corner = (i: number): Vec3 => vectorAt(positions, 3 * i);
  const ownWay = unrotate(pose.rotation, way);
  const count = positions.length / 3;
  const stride = Math.ceil(count / PROBES);
  let least = Infinity;
  // Neighbours in the list are neighbours in space, so the foremost of each run are spread over its underside.
  for (let first = 0; first < count && least > 0; first += stride) {
    let foremost = corner(first);
    for (let i = first + 1; i < Math.min(first + stride, count); i++) {
      if (dot(corner(i), ownWay) > dot(foremost, ownWay)) foremost = corner(i);
    }
    least = Math.min(least, distanceToGround(joint, toWorld(pose, foremost), way, least));
  }
  return least;
}

/** Its pose on the ground beneath it. Null if it would fall for ever. In empty space, it stays where it is. */
export function setDown(joint: Joint, rig: Rig): Pose | null {
  const { position, rotation } = rig.read();
  const down = downFor(joint, rig);
  if (!down) return { position, rotation };
  const gap = clearance(joint, rig, down);
  if (gap === Infinity) return length(rig.pull) > 0 ? null : { position, rotation };
  return { position: gap > 0 ? addScaled(position, down, gap + SINK * joint.world.voxelSize) : position, rotation };
}

/** Whether there is no ground either where it is pulled or where it is going. */
export function isLost(joint: Joint, rig: Rig): boolean {
  const { center, pull } = rig;
  const { velocity } = rig.read();
  // What rises will come down.
  if (dot(velocity, pull) < 0) return false;
  const ways = [pull, velocity].filter((way) => length(way) > 0).map(normalize);
  return ways.length > 0 && ways.every((way) => distanceToGround(joint, center, way) === Infinity);
}
