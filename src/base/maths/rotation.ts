// Quaternions, and poses: a position with a rotation.

import { add, addScaled, cross, dot, norm, scale, subtract, type Vec3, vec3 } from './vector.js';

export interface Quat {
  x: number;
  y: number;
  z: number;
  w: number;
}

/** A point p of a shape's own frame lies at position + rotation * p. The rotation has unit length. */
export interface Pose {
  readonly position: Vec3;
  readonly rotation: Quat;
}

export type Axes = readonly [x: Vec3, y: Vec3, z: Vec3];

export const NO_ROTATION: Quat = { x: 0, y: 0, z: 0, w: 1 };

export function unit({ x, y, z, w }: Quat): Quat {
  const size = Math.sqrt(x * x + y * y + z * z + w * w);
  return { x: x / size, y: y / size, z: z / size, w: w / size };
}

/** Rotates a vector. The quaternion must have unit length. */
export function rotate(rotation: Quat, vector: Vec3): Vec3 {
  const turned = cross(rotation, vector);
  return addScaled(addScaled(vector, turned, 2 * rotation.w), cross(rotation, turned), 2);
}

export const unrotate = ({ x, y, z, w }: Quat, vector: Vec3): Vec3 => rotate({ x, y, z, w: -w }, vector);
export const toWorld = ({ position, rotation }: Pose, point: Vec3): Vec3 => add(position, rotate(rotation, point));
export const toLocal = ({ position, rotation }: Pose, point: Vec3): Vec3 =>
  unrotate(rotation, subtract(point, position));

/** Where a rotation takes the three axes. The quaternion need not have unit length. */
export function axesOf({ x, y, z, w }: Quat = { x: 0, y: 0, z: 0, w: 1 }): Axes {
  const k = 2 / (x * x + y * y + z * z + w * w);
  return [
    vec3(1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)),
    vec3(k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)),
    vec3(k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)),
  ];
}

const TERMS = 15;

/** The cosine and sine by Taylor's series, to within 1e-14 for a few revolutions. Math's own differ between engines. */
export function cosineAndSine(radians: number): [cos: number, sin: number] {
  const angle = radians % (2 * Math.PI);
  const nearest = angle - Math.round(angle / (2 * Math.PI)) * 2 * Math.PI;
  let [cos, sin] = [1, 1];
  for (let power = 2 * TERMS; power > 0; power -= 2) {
    cos = 1 - (cos * nearest * nearest) / (power * (power - 1));
    sin = 1 - (sin * nearest * nearest) / (power * (power + 1));
  }
  return [cos, sin * nearest];
}

/** The angle from one rotation to another, in radians. It is the chord, and so is accurate only for small angles. */
export function angleBetween(a: Quat, b: Quat): number {
  const sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
  const apart = norm(a.x - sign * b.x, a.y - sign * b.y, a.z - sign * b.z);
  return 2 * norm(apart, a.w - sign * b.w, 0);
}

/** Turns a rotation about a unit `axis` of its own frame. The cosine and sine are those of half the angle. */
export function turnAbout(rotation: Quat, axis: Vec3, cosine: number, sine: number): Quat {
  const along = scale(axis, sine);
  const vector = addScaled(addScaled(cross(rotation, along), along, rotation.w), rotation, cosine);
  return { ...vector, w: rotation.w * cosine - dot(rotation, along) };
}

/** The point that lies `by` from `from`, measured along the axes. */
export const offsetAlong = (from: Vec3, axes: Axes, by: Vec3): Vec3 =>
  addScaled(addScaled(addScaled(from, axes[0], by.x), axes[1], by.y), axes[2], by.z);
