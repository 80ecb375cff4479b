// The ways that a walker moves. Each is a few straight sweeps of the capsule, deflected by what they hit.

import type { TriangleContact } from '../../base/maths/triangle.js';
import {
  addScaled,
  cross,
  divide,
  dot,
  length,
  normalize,
  projectOnPlane,
  scale,
  subtract,
  type Vec3,
  vec3,
} from '../../base/maths/vector.js';
import { type Capsule, slide } from './capsule.js';
import type { FloorDetector } from './floor-detector.js';

const MAX_DEFLECTIONS = 8;
/** An overhang within 45° of level ends a jump; a steeper one turns it aside. */
const CEILING_COSINE = Math.SQRT1_2;
/** With a slope limit near 90°, keeps a walker that steps off a cliff from being pulled straight to its foot. */
const MAX_STICKING_GRADE = 4;
/**
 * In voxels. The border of a floor follows the triangles, in notches about this deep. A walker that pushes uphill keeps
 * its footing this far above a floor, so that it crosses them on a level and does not catch.
 */
const FLOOR_MARGIN = 1;
/** Near the slope limit a stride must gain this fraction of its length, or a walker would creep on round a hollow. */
const MIN_PROGRESS = 0.01;
/** The tangents of the angles that a walker tries around ground that is too steep: 81°, 63°, 45° and 22°. */
const DETOUR_TANGENTS = [6, 2, 1, 0.4];

interface Descent {
  /** The normal of the floor that it ended on, if any. */
  readonly landing: Vec3 | null;
  /** The first ground that it came down on, if that was too steep to stand on, and where the feet were then. */
  readonly steep: { readonly normal: Vec3; readonly feet: Vec3 } | null;
}

/** Moves by `motion`, sliding along whatever is in the way, until `stopsAt` a contact. Returns whether it did. */
export function glide(capsule: Capsule, motion: Vec3, stopsAt?: (contact: TriangleContact) => boolean): boolean {
  const normals: Vec3[] = [];
  let remaining = motion;
  for (let turn = 0; turn < MAX_DEFLECTIONS; turn++) {
    const allowed = turn === 0 ? remaining : slide(remaining, normals);
    const impact = capsule.advance(allowed);
    if (!impact) break;
    if (stopsAt?.(impact.contact)) return true;
    remaining = scale(remaining, 1 - impact.travel / length(allowed));
    normals.push(impact.contact.normal);
  }
  return false;
}

/** Returns whether the way up was open. */
export function rise(capsule: Capsule, distance: number): boolean {
  const { feet, up } = capsule;
  const hitCeiling = glide(capsule, scale(up, distance), ({ normal }) => dot(normal, up) < -CEILING_COSINE);
  // Two steep overhangs can close in a ridge.
  return !hitCeiling && dot(subtract(capsule.feet, feet), up) > distance / 4;
}

/** Drops, sliding down what is too steep. */
export function fall(capsule: Capsule, floors: FloorDetector, distance: number): Descent {
  let landing: Vec3 | null = null;
  let steep: Descent['steep'] = null;
  glide(capsule, scale(capsule.up, -distance), (contact) => {
    landing = floors.floorAt(contact);
    if (!landing) steep ??= { normal: contact.normal, feet: capsule.feet };
    return landing !== null;
  });
  return { landing, steep };
}

/**
 * Covers the level `motion`, following `floor` and any other floors met. Steep ground turns it aside as an upright wall
 * would, so pushing against it gains no height. Returns whether it lifted the capsule for a step.
 */
export function steer(capsule: Capsule, floors: FloorDetector, motion: Vec3, floor: Vec3, mayStep: boolean): boolean {
  const { up } = capsule;
  const walls: Vec3[] = [];
  let uphill = gradient(floor, up);
  let remaining = motion;
  let lifted = false;
  for (let turn = 0; turn < MAX_DEFLECTIONS; turn++) {
    const level = turn === 0 ? remaining : slide(remaining, seenFromFloor(walls, uphill, up));
    const allowed = addScaled(level, up, dot(level, uphill));
    const impact = capsule.advance(allowed);
    if (!impact) break;
    remaining = scale(remaining, 1 - impact.travel / length(allowed));

    const { contact } = impact;
    if (floors.isOnFloor(contact)) {
      uphill = gradient(contact.normal, up);
      continue;
    }
    const stepTop = mayStep && !lifted ? floors.stepTop(contact) : null;
    if (stepTop === null) {
      walls.push(contact.normal);
    } else {
      capsule.advance(scale(up, stepTop + capsule.clearance - capsule.radius));
      uphill = gradient(up, up);
      lifted = true;
    }
  }
  return lifted;
}

/**
 * Walks by `motion` from `floor`. Returns the floor that it ends on, or null if it walked off an edge.
 *
 * Where a slope steepens gradually, the capsule can pass from a floor triangle on to a steep one without hitting it,
 * and would slide back, over and over. So it keeps its footing just past the border, and is turned aside beyond that.
 * Only strides that gain ground along `motion` are kept, so a steady push cannot make it go round in a cycle.
 */
export function walk(capsule: Capsule, floors: FloorDetector, motion: Vec3, floor: Vec3): Vec3 | null {
  if (dot(motion, motion) === 0) return stride(capsule, floors, motion, floor).landing;
  const { feet: start, up } = capsule;
  const progress = (): number => dot(subtract(capsule.feet, start), motion) / dot(motion, motion);
  const { landing, steep } = stride(capsule, floors, motion, floor);
  const isUphill = steep !== null && dot(steep.normal, motion) < 0;
  if (!landing && !isUphill) return null;
  const isOnGentleGround = landing && !steep && floors.isSurelyFloor(landing);
  if (landing && progress() > (isOnGentleGround ? 0 : MIN_PROGRESS)) return landing;

  const left = cross(up, motion);
  for (const side of steep && dot(steep.normal, left) < 0 ? [-1, 1] : [1, -1]) {
    let best: { feet: Vec3; floor: Vec3 } | undefined;
    for (const tangent of DETOUR_TANGENTS) {
      capsule.feet = start;
      // As along a wall, only the part of the motion that lies in the new direction is left.
      const detour = divide(addScaled(motion, left, side * tangent), 1 + tangent * tangent);
      // On a level, not along the floor, whose crease with a slightly steeper triangle can run in any direction.
      const found = stride(capsule, floors, detour, up, motion, false).landing;
      if (!found || progress() < MIN_PROGRESS) break;
      best = { feet: capsule.feet, floor: found };
    }
    if (!best) continue;
    capsule.feet = best.feet;
    return best.floor;
  }
  capsule.feet = start;
  // An edit may have taken the floor away.
  return stride(capsule, floors, vec3(0, 0, 0), floor).landing;
}

/** One stride from `floor`, up or down any step. `push` is the way that the walker was asked to go. */
function stride(
  capsule: Capsule,
  floors: FloorDetector,
  motion: Vec3,
  floor: Vec3,
  push = motion,
  mayStep = true,
): Descent {
  const { feet: start, up } = capsule;
  const lifted = steer(capsule, floors, motion, floor, mayStep);
  const { feet: end } = capsule;

  const distance = length(motion);
  const gained = Math.max(0, dot(subtract(end, start), up));
  const downhill = distance * Math.min(floors.steepestGrade, MAX_STICKING_GRADE);
  const { landing, steep } = fall(capsule, floors, gained + downhill + floors.stepHeight);
  if (steep && dot(steep.normal, push) <= 0 && floors.isNearlyFloor(steep.normal)) {
    const { feet } = capsule;
    // Staying takes less than arriving, or rounding could drop a walker that has stopped at the very limit.
    const reach =
      FLOOR_MARGIN * capsule.triangleCache.voxelSize + floors.stepHeight + (distance === 0 ? capsule.radius : 0);
    capsule.feet = steep.feet;
    const isNearFloor = fall(capsule, floors, reach).landing !== null;
    capsule.feet = isNearFloor ? steep.feet : feet;
    if (isNearFloor) return { landing: up, steep };
  }
  // Sliding farther than the stride to find a floor would be a jerk; that is left to gravity.
  const slipped = length(projectOnPlane(subtract(capsule.feet, end), up));
  if (landing && slipped <= distance + capsule.clearance - capsule.radius) return { landing, steep };

  capsule.feet = lifted ? start : end;
  return lifted ? stride(capsule, floors, motion, floor, push, false) : { landing: null, steep };
}

/** The level vector that points up a floor, as long as its grade. */
function gradient(floor: Vec3, up: Vec3): Vec3 {
  return scale(projectOnPlane(floor, up), -1 / dot(floor, up));
}

/** Level normals that keep a motion out of the walls once it has been tilted to follow the floor. */
function seenFromFloor(walls: Vec3[], uphill: Vec3, up: Vec3): Vec3[] {
  return walls
    .map((wall) => addScaled(projectOnPlane(wall, up), uphill, dot(wall, up)))
    .filter((normal) => length(normal) > 1e-9)
    .map(normalize);
}
