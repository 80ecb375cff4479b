// Distances from rays and segments to one triangle.
import { addScaled, clamp, cross, divide, dot, length, scale, subtract, type Vec3 } from './vector.js';

export interface Triangle {
  readonly corners: readonly Vec3[];
  /** From each corner to the next. */
  readonly sides: readonly Vec3[];
  /** The unit normal, which points to the air. */
  readonly normal: Vec3;
  readonly area: number;
}

/** Where a triangle comes nearest to a segment. */
export interface TriangleContact {
  /** The nearest point on the triangle. */
  readonly point: Vec3;
  /** The unit vector from `point` towards the segment. */
  readonly normal: Vec3;
  readonly distance: number;
  /** Whether `point` is on a side or corner, where `normal` need not be the triangle's. */
  readonly onRim: boolean;
}

/** Returns null for a triangle with no area, whose neighbours cover all its points. */
export function makeTriangle(a: Vec3, b: Vec3, c: Vec3): Triangle | null {
  const sides = [subtract(b, a), subtract(c, b), subtract(a, c)];
  const perpendicular = cross(sides[0], sides[1]);
  const size = length(perpendicular);
  return size > 0 ? { corners: [a, b, c], sides, normal: divide(perpendicular, size), area: size / 2 } : null;
}

export const heightOver = (triangle: Triangle, point: Vec3): number =>
  dot(subtract(point, triangle.corners[0]), triangle.normal);

/** Whether the point lies over or under the triangle, give or take `slack` metres. */
function covers({ corners, sides, normal }: Triangle, point: Vec3, slack: number): boolean {
  for (let i = 0; i < 3; i++) {
    const inwards = dot(cross(sides[i], subtract(point, corners[i])), normal);
    if (inwards < 0 && inwards * inwards > slack * slack * dot(sides[i], sides[i])) return false;
  }
  return true;
}

/**
 * The distance at which a ray meets either side of the triangle, or Infinity. `slack` closes gaps between triangles.
 */
export function rayDistance(triangle: Triangle, origin: Vec3, direction: Vec3, slack: number): number {
  const distance = -heightOver(triangle, origin) / dot(direction, triangle.normal);
  if (!(distance >= 0 && distance < Infinity)) return Infinity;
  return covers(triangle, addScaled(origin, direction, distance), slack) ? distance : Infinity;
}

/** Where the triangle comes nearest to the segment from `start` to `start + span`. */
export function nearestContact(triangle: Triangle, start: Vec3, span: Vec3): TriangleContact {
  const { normal } = triangle;
  const climb = dot(span, normal);
  const startHeight = heightOver(triangle, start);
  const fraction = climb === 0 ? 0 : clamp(-startHeight / climb, 0, 1);
  const nearestToPlane = addScaled(start, span, fraction);
  if (covers(triangle, nearestToPlane, 0)) {
    const height = fraction > 0 && fraction < 1 ? 0 : startHeight + climb * fraction;
    const point = addScaled(nearestToPlane, normal, -height);
    return { point, normal: height < 0 ? scale(normal, -1) : normal, distance: Math.abs(height), onRim: false };
  }

  let nearest = sideContact(triangle, 0, start, span);
  for (let side = 1; side < 3; side++) {
    const contact = sideContact(triangle, side, start, span);
    if (contact.distance < nearest.distance) nearest = contact;
  }
  return nearest;
}

function sideContact(triangle: Triangle, index: number, start: Vec3, span: Vec3): TriangleContact {
  const corner = triangle.corners[index];
  const side = triangle.sides[index];
  const offset = subtract(start, corner);
  const spanSquared = dot(span, span);
  const sideSquared = dot(side, side);
  const shared = dot(span, side);
  const offsetOnSpan = dot(offset, span);
  const offsetOnSide = dot(offset, side);

  // The nearest points of the two whole lines, then each clamped to its segment in turn.
  const skew = spanSquared * sideSquared - shared * shared;
  const guess = skew > 0 ? clamp((shared * offsetOnSide - sideSquared * offsetOnSpan) / skew, 0, 1) : 0;
  const alongSide = clamp((offsetOnSide + shared * guess) / sideSquared, 0, 1);
  const alongSpan = spanSquared > 0 ? clamp((shared * alongSide - offsetOnSpan) / spanSquared, 0, 1) : 0;

  const between = addScaled(addScaled(offset, span, alongSpan), side, -alongSide);
  const distance = length(between);
  const normal = distance > 0 ? divide(between, distance) : triangle.normal;
  return { point: addScaled(corner, side, alongSide), normal, distance, onRim: true };
}
