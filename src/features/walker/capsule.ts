// The walker's shape: a capsule that is swept against triangles, and slides along what it hits.
import { MAX_COORDINATE } from '../../base/limits.js';
import { type Box, boxBetween } from '../../base/maths/box.js';
import { heightOver, nearestContact, type Triangle, type TriangleContact } from '../../base/maths/triangle.js';
import {
  add,
  addScaled,
  cross,
  divide,
  dot,
  length,
  projectOnPlane,
  scale,
  type Vec3,
  vec3,
} from '../../base/maths/vector.js';
import type { TriangleCache } from './triangle-cache.js';

/**
 * The gap kept from the ground, in voxels. The mesher moves a surface by up to 1/128, and the feet must stay in air.
 */
const SKIN = 0.01;
/** In voxels: a long move fetches its triangles in legs, as one box round a diagonal would hold far too many. */
const LEG_LENGTH = 4;
/** A move that closes on a triangle by less than this for each metre is sliding along it. */
const GRAZING = 1e-6;
const MAX_REFINEMENTS = 24;
const AXES = ['x', 'y', 'z'] as const;

export interface Impact {
  readonly contact: TriangleContact;
  /** Metres moved before the impact. */
  readonly travel: number;
}

/** A capsule that stands on `feet` along `up`, and cannot be moved through a triangle. */
export class Capsule {
  up: Vec3 = vec3(0, 1, 0);
  /** How far the axis keeps from the ground: the radius and a skin. */
  readonly clearance: number;

  constructor(
    readonly triangleCache: TriangleCache,
    public feet: Vec3,
    readonly radius: number,
    readonly height: number,
  ) {
    this.clearance = radius + Math.min(SKIN * triangleCache.voxelSize, radius / 8);
  }

  get centre(): Vec3 {
    return addScaled(this.feet, this.up, this.height / 2);
  }

  /** A box around all that the capsule touches during `motion`, and `margin` metres more. */
  bounds(motion: Vec3, margin: number): Box {
    const start = this.axisStart();
    const { min, max } = boxBetween(start, add(start, this.axisSpan()), this.clearance + margin);
    return {
      min: vec3(min.x + Math.min(motion.x, 0), min.y + Math.min(motion.y, 0), min.z + Math.min(motion.z, 0)),
      max: vec3(max.x + Math.max(motion.x, 0), max.y + Math.max(motion.y, 0), max.z + Math.max(motion.z, 0)),
    };
  }

  /**
   * The contacts with triangles less than `gap` metres away, nearest first. A negative gap asks for overlaps that deep.
   */
  contacts(gap: number): TriangleContact[] {
    const start = this.axisStart();
    const span = this.axisSpan();
    const reach = this.clearance + gap;
    const found: TriangleContact[] = [];
    for (const triangle of this.triangleCache.near(this.bounds(vec3(0, 0, 0), gap))) {
      if (lowestHeight(triangle, start, span) >= reach) continue;
      const contact = nearestContact(triangle, start, span);
      if (contact.distance < reach) found.push(contact);
    }
    return found.sort((a, b) => a.distance - b.distance);
  }

  /**
   * Moves in a straight line until something is in the way, and returns that. Stops short if the step runs out of work.
   */
  advance(motion: Vec3): Impact | null {
    const distance = length(motion);
    if (distance === 0) return null;
    const direction = divide(motion, distance);
    const longestLeg = Math.max(LEG_LENGTH * this.triangleCache.voxelSize, 2 * this.radius);
    for (let done = 0; done < distance; done += longestLeg) {
      if (done > 0 && this.triangleCache.exhausted) break;
      const leg = Math.min(longestLeg, distance - done);
      const impact = this.firstImpact(direction, leg);
      this.feet = addScaled(this.feet, direction, impact ? impact.travel : leg);
      if (impact) return { contact: impact.contact, travel: done + impact.travel };
    }
    return null;
  }

  private firstImpact(direction: Vec3, distance: number): Impact | null {
    const start = this.axisStart();
    const span = this.axisSpan();
    let first = this.impactOnWorldLimit(direction, distance);
    for (const triangle of this.triangleCache.near(this.bounds(scale(direction, distance), 0))) {
      first = this.impactOn(triangle, start, span, direction, first ? first.travel : distance) ?? first;
      if (first?.travel === 0) break;
    }
    return first;
  }

  /**
   * The gap between two convex shapes is a convex function of the travel. So Newton's method closes on the impact from
   * before it, and a gap that is not shrinking never will: no speed can skip a triangle.
   */
  private impactOn(triangle: Triangle, start: Vec3, span: Vec3, direction: Vec3, limit: number): Impact | null {
    const { tolerance } = this.triangleCache;
    const descent = Math.min(0, dot(direction, triangle.normal) * limit);
    // This also keeps the joins of a flat floor from catching the capsule.
    if (lowestHeight(triangle, start, span) + descent >= this.clearance - tolerance) return null;

    let travel = 0;
    for (let round = 0; ; round++) {
      const contact = nearestContact(triangle, addScaled(start, direction, travel), span);
      const gap = contact.distance - this.clearance;
      const closing = -dot(direction, contact.normal);
      if (closing < GRAZING || gap - closing * (limit - travel) >= -tolerance) return null;
      if (gap <= tolerance || round === MAX_REFINEMENTS) return { contact, travel };
      travel += gap / closing;
      if (travel >= limit) return null;
    }
  }

  /** The limit on positions is a wall, so that the walker's own position is always one that the world accepts. */
  private impactOnWorldLimit(direction: Vec3, distance: number): Impact | null {
    const limit = MAX_COORDINATE * this.triangleCache.voxelSize - this.triangleCache.tolerance;
    let first: Impact | null = null;
    for (const axis of AXES) {
      if (direction[axis] === 0) continue;
      const sign = Math.sign(direction[axis]);
      const travel = Math.max(0, (sign * limit - this.feet[axis]) / direction[axis]);
      if (travel >= (first ? first.travel : distance)) continue;
      const normal = { ...vec3(0, 0, 0), [axis]: -sign };
      const point = addScaled(addScaled(this.axisStart(), direction, travel), normal, -this.clearance);
      first = { contact: { point, normal, distance: this.clearance, onRim: false }, travel };
    }
    return first;
  }

  private axisStart(): Vec3 {
    return addScaled(this.feet, this.up, this.radius);
  }

  private axisSpan(): Vec3 {
    return scale(this.up, this.height - 2 * this.radius);
  }
}

/** The height of a segment's lowest point over the triangle's plane. */
function lowestHeight(triangle: Triangle, start: Vec3, span: Vec3): number {
  return heightOver(triangle, start) + Math.min(0, dot(span, triangle.normal));
}

const ROUNDING = 1e-9;

/**
 * The motion nearest to `wanted` that enters none of the planes: along one, along the crease of two, or none at all.
 */
export function slide(wanted: Vec3, normals: readonly Vec3[]): Vec3 {
  const slack = -ROUNDING * Math.sqrt(dot(wanted, wanted));
  let best = vec3(0, 0, 0);
  // Every candidate is a projection of the motion, so the longest is the nearest.
  const consider = (motion: Vec3): void => {
    if (dot(motion, motion) > dot(best, best) && normals.every((normal) => dot(motion, normal) >= slack)) best = motion;
  };

  consider(wanted);
  for (let i = 0; i < normals.length; i++) {
    consider(projectOnPlane(wanted, normals[i]));
    for (let j = 0; j < i; j++) {
      const crease = cross(normals[i], normals[j]);
      const squared = dot(crease, crease);
      if (squared > ROUNDING * ROUNDING) consider(scale(crease, dot(wanted, crease) / squared));
    }
  }
  return best;
}
