// Whether a shape holds any solid ground: it does if its middle is in the ground, or if the surface passes through it.

import { nearestContact } from '../../base/maths/triangle.js';
import { addScaled, distanceToSegment, dot, norm, subtract, type Vec3, vec3 } from '../../base/maths/vector.js';
import { searchSurface } from './cells.js';
import { isInGround } from './raycast.js';
import type { Surface } from './surface.js';

const UP = vec3(0, 1, 0);

export function overlapsCapsule(surface: Surface, from: Vec3, to: Vec3, radius: number): boolean {
  const span = subtract(to, from);
  return (
    isInGround(surface, from) ||
    searchSurface(surface, {
      direction: UP,
      isNear: (point, reach) => distanceToSegment(point, from, span) < radius + reach,
      visit: (triangle) => nearestContact(triangle, from, span).distance < radius,
    })
  );
}

/** The part of a convex polygon on which `height` is below zero. */
function clipped(polygon: readonly Vec3[], height: (point: Vec3) => number): Vec3[] {
  return polygon.flatMap((point, i) => {
    const next = polygon[(i + 1) % polygon.length];
    const [here, there] = [height(point), height(next)];
    const kept = here < 0 ? [point] : [];
    return here < 0 === there < 0 ? kept : [...kept, addScaled(point, subtract(next, point), here / (here - there))];
  });
}

export function overlapsBox(surface: Surface, center: Vec3, axes: readonly Vec3[], halfSize: Vec3): boolean {
  const halves = [halfSize.x, halfSize.y, halfSize.z];
  const along = (point: Vec3, axis: number): number => dot(subtract(point, center), axes[axis]);
  const past = (point: Vec3, axis: number): number => Math.max(Math.abs(along(point, axis)) - halves[axis], 0);
  const insideFace = (polygon: readonly Vec3[], face: number): readonly Vec3[] =>
    clipped(polygon, (point) => (face & 1 ? 1 : -1) * along(point, face >> 1) - halves[face >> 1]);
  return (
    isInGround(surface, center) ||
    searchSurface(surface, {
      direction: UP,
      isNear: (point, reach) => norm(past(point, 0), past(point, 1), past(point, 2)) < reach,
      visit: ({ corners }) => [0, 1, 2, 3, 4, 5].reduce(insideFace, corners).length > 0,
    })
  );
}
