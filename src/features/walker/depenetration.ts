// Gets a capsule out of the ground, after an edit or a teleport has put it there.

import { MAX_COORDINATE } from '../../base/limits.js';
import { addScaled, cross, largestComponent, normalize, scale, type Vec3, vec3 } from '../../base/maths/vector.js';
import type { Capsule } from './capsule.js';

/** Overlaps of up to this many tolerances are left. Sweeps leave one, and pushing it out would make a walker creep. */
const HARMLESS_OVERLAP = 4;
const MAX_PUSHES = 24;
/** Each ring of the search is this much farther out than the last. */
const RING_GROWTH = 1.3;
/** A way out to the side or below is taken only if the way up is this many times as long. */
const PREFERENCE_FOR_UP = 2;
/** How far to search sideways, in heights of the capsule. Any deeper, the open air above beats the nearest cave. */
const NEARBY = 16;

/** Ends shallow overlaps by the shortest way. Returns whether the capsule is now clear and in the air. */
export function pushOut(capsule: Capsule): boolean {
  const { triangleCache, feet } = capsule;
  for (let push = 0; push < MAX_PUSHES; push++) {
    const [deepest] = capsule.contacts(-HARMLESS_OVERLAP * triangleCache.tolerance);
    if (!deepest) {
      if (insideWorld(capsule) && !triangleCache.isSolid(capsule.centre)) return true;
      break;
    }
    // Between two walls, exact pushes would only ever approach a clear place; a growing excess reaches one.
    const excess = (push * push * capsule.radius) / 2000;
    capsule.feet = addScaled(capsule.feet, deepest.normal, capsule.clearance - deepest.distance + excess);
  }
  capsule.feet = feet;
  return false;
}

/** Moves a buried capsule to a place where it fits. Returns false, with the capsule unmoved, if none is found. */
export function digOut(capsule: Capsule): boolean {
  const { up, radius, height, triangleCache } = capsule;
  const others = waysOtherThanUp(up);
  const nearby = NEARBY * height;
  const farthest = 2 * MAX_COORDINATE * triangleCache.voxelSize;

  for (let distance = radius; distance < farthest; distance *= RING_GROWTH) {
    if (leaveAlong(capsule, up, distance)) return true;
    const aside = distance / PREFERENCE_FOR_UP;
    if (aside < nearby && others.some((way) => leaveAlong(capsule, way, aside))) return true;
  }
  for (let distance = nearby; distance < farthest; distance *= 2) {
    if (others.some((way) => leaveAlong(capsule, way, distance))) return true;
  }
  return false;
}

/** If the capsule fits `distance` along `way`, puts it about where that way leaves the ground. */
function leaveAlong(capsule: Capsule, way: Vec3, distance: number): boolean {
  const buried = capsule.feet;
  const placeAt = (along: number): Vec3 | null => {
    capsule.feet = addScaled(buried, way, along);
    const fits = insideWorld(capsule) && !capsule.triangleCache.seemsSolid(capsule.centre) && pushOut(capsule);
    return fits ? capsule.feet : null;
  };

  let best = placeAt(distance);
  for (let blocked = 0, open = distance; best && open - blocked > capsule.radius / 2; ) {
    const middle = (blocked + open) / 2;
    const place = placeAt(middle);
    if (place) [best, open] = [place, middle];
    else blocked = middle;
  }
  capsule.feet = best ?? buried;
  return best !== null;
}

function insideWorld({ feet, triangleCache }: Capsule): boolean {
  return largestComponent(feet) <= MAX_COORDINATE * triangleCache.voxelSize;
}

/** Eight level directions, the same tilted upwards, and straight down. */
function waysOtherThanUp(up: Vec3): Vec3[] {
  const east = normalize(cross(up, Math.abs(up.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
  const north = cross(up, east);
  const level = [-1, 0, 1]
    .flatMap((eastwards) => [-1, 0, 1].map((northwards) => addScaled(scale(east, eastwards), north, northwards)))
    .filter((way) => largestComponent(way) > 0)
    .map(normalize);
  return [...level, ...level.map((way) => normalize(addScaled(way, up, 1))), scale(up, -1)];
}
