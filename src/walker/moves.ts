// The ways that a walker moves. Each is a few straight sweeps, turned aside by what they meet.
import { addScaled, dot, length, normalize, scale, subtract, type Vec3 } from '../core/geometry.js';
import type { Contact } from '../query/triangle.js';
import type { Capsule } from './capsule.js';
import type { Footing } from './footing.js';
import { flatten, slide } from './slide.js';

const MAX_DEFLECTIONS = 8;
/** An overhang within 45° of level ends a jump; a steeper one turns it aside. */
const CEILING_COSINE = Math.SQRT1_2;
/** With a slope limit near 90°, keeps a walker that steps off a cliff from being pulled straight to its foot. */
const MAX_STICKING_GRADE = 4;

/** Moves by `motion`, sliding along whatever is in the way, until `stopsAt` a contact. Returns whether it did. */
export function glide(capsule: Capsule, motion: Vec3, stopsAt?: (contact: Contact) => boolean): boolean {
  const normals: Vec3[] = [];
  let wish = motion;
  for (let turn = 0; turn < MAX_DEFLECTIONS; turn++) {
    const allowed = turn === 0 ? wish : slide(wish, normals);
    const impact = capsule.advance(allowed);
    if (!impact) break;
    if (stopsAt?.(impact.contact)) return true;
    wish = scale(wish, 1 - impact.travel / length(allowed));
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

/** Drops, sliding down what is too steep. Returns the normal of the floor that it lands on, if any. */
export function fall(capsule: Capsule, footing: Footing, distance: number): Vec3 | null {
  let floor: Vec3 | null = null;
  glide(capsule, scale(capsule.up, -distance), (contact) => {
    floor = footing.floorAt(contact);
    return floor !== null;
  });
  return floor;
}

/**
 * Covers the level `motion`, following `floor` and any other floors met. Steep ground turns it aside as an upright wall
 * would, so pushing against it gains no height. Returns whether it lifted the capsule for a step.
 */
export function steer(capsule: Capsule, footing: Footing, motion: Vec3, floor: Vec3, mayStep: boolean): boolean {
  const { up } = capsule;
  const walls: Vec3[] = [];
  let uphill = gradient(floor, up);
  let wish = motion;
  let lifted = false;
  for (let turn = 0; turn < MAX_DEFLECTIONS; turn++) {
    const level = turn === 0 ? wish : slide(wish, seenFromFloor(walls, uphill, up));
    const allowed = addScaled(level, up, dot(level, uphill));
    const impact = capsule.advance(allowed);
    if (!impact) break;
    wish = scale(wish, 1 - impact.travel / length(allowed));

    const { contact } = impact;
    if (footing.isOnFloor(contact)) {
      uphill = gradient(contact.normal, up);
      continue;
    }
    const stepTop = mayStep && !lifted ? footing.stepTop(contact) : null;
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

/** One stride from `floor`, up or down any step. Returns the floor that it ends on, or null if it walked off. */
export function walk(capsule: Capsule, footing: Footing, motion: Vec3, floor: Vec3, mayStep = true): Vec3 | null {
  const { feet: start, up } = capsule;
  const lifted = steer(capsule, footing, motion, floor, mayStep);
  const { feet: end } = capsule;

  const stride = length(motion);
  const gained = Math.max(0, dot(subtract(end, start), up));
  const downhill = stride * Math.min(footing.steepestGrade, MAX_STICKING_GRADE);
  const landing = fall(capsule, footing, gained + downhill + footing.stepHeight);
  // Sliding farther than the stride to find a floor would be a jerk; that is left to gravity.
  const slipped = length(flatten(subtract(capsule.feet, end), up));
  if (landing && slipped <= stride + capsule.clearance - capsule.radius) return landing;

  capsule.feet = lifted ? start : end;
  return lifted ? walk(capsule, footing, motion, floor, false) : null;
}

/** The level vector that points up a floor, as long as its grade. */
function gradient(floor: Vec3, up: Vec3): Vec3 {
  return scale(flatten(floor, up), -1 / dot(floor, up));
}

/** Level normals that keep a motion out of the walls once it has been tilted to follow the floor. */
function seenFromFloor(walls: Vec3[], uphill: Vec3, up: Vec3): Vec3[] {
  return walls
    .map((wall) => addScaled(flatten(wall, up), uphill, dot(wall, up)))
    .filter((normal) => length(normal) > 1e-9)
    .map(normalize);
}
