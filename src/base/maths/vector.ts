// Vectors as plain objects, so that those of three.js and Rapier fit as they are.
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

export interface Ray {
  origin: Vec3;
  direction: Vec3;
}

export const vec3 = (x: number, y: number, z: number): Vec3 => ({ x, y, z });
export const add = (a: Vec3, b: Vec3): Vec3 => vec3(a.x + b.x, a.y + b.y, a.z + b.z);
export const subtract = (a: Vec3, b: Vec3): Vec3 => vec3(a.x - b.x, a.y - b.y, a.z - b.z);
export const scale = (a: Vec3, factor: number): Vec3 => vec3(a.x * factor, a.y * factor, a.z * factor);
export const divide = (a: Vec3, divisor: number): Vec3 => vec3(a.x / divisor, a.y / divisor, a.z / divisor);
export const dot = (a: Vec3, b: Vec3): number => a.x * b.x + a.y * b.y + a.z * b.z;

/** The vector of the three numbers that start at index `at`. */
export const vectorAt = (values: ArrayLike<number>, at: number): Vec3 =>
  vec3(values[at], values[at + 1], values[at + 2]);

export const componentsOf = ({ x, y, z }: Vec3): number[] => [x, y, z];

export const addScaled = (a: Vec3, b: Vec3, factor: number): Vec3 =>
  vec3(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);

export const cross = (a: Vec3, b: Vec3): Vec3 =>
  vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);

/** Not Math.hypot, whose last bit differs between JavaScript engines. */
export const norm = (x: number, y: number, z: number): number => Math.sqrt(x * x + y * y + z * z);
export const length = (a: Vec3): number => norm(a.x, a.y, a.z);

export const largestComponent = (a: Vec3): number => Math.max(Math.abs(a.x), Math.abs(a.y), Math.abs(a.z));

/** `a` must not be zero. Scaling first keeps huge and tiny vectors from overflowing. */
export function normalize(a: Vec3): Vec3 {
  const scaled = divide(a, largestComponent(a));
  return divide(scaled, length(scaled));
}

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

export const ZERO: Vec3 = { x: 0, y: 0, z: 0 };

/** The distance from a point to the segment from `start` to `start + span`. */
export function distanceToSegment(point: Vec3, start: Vec3, span: Vec3): number {
  const offset = subtract(point, start);
  return length(addScaled(offset, span, -clamp(dot(offset, span) / dot(span, span) || 0, 0, 1)));
}

export const distanceBetween = (a: Vec3, b: Vec3): number => norm(a.x - b.x, a.y - b.y, a.z - b.z);

/** Takes its second point as three numbers, so that a loop over samples need not make vectors. */
export const squaredDistance = (a: Vec3, x: number, y: number, z: number): number =>
  (a.x - x) * (a.x - x) + (a.y - y) * (a.y - y) + (a.z - z) * (a.z - z);

/** The vector itself, or a shorter one in the same direction. */
export function limitLength(a: Vec3, maxLength: number): Vec3 {
  const size = length(a);
  return size > maxLength ? scale(a, maxLength / size) : a;
}

/** A plain vector, without the methods or further members of the one that is given. */
export const copyVector = ({ x, y, z }: Vec3): Vec3 => vec3(x, y, z);

/** What is left of a vector once its part along the unit vector `normal` is taken away. */
export const projectOnPlane = (vector: Vec3, normal: Vec3): Vec3 => addScaled(vector, normal, -dot(vector, normal));
