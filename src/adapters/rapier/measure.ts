// How much room a body takes, in its own frame. Rapier's JavaScript has no bounding boxes.

import { type Box, boundsOf, middleOf } from '../../base/maths/box.js';
import { type Quat, rotate } from '../../base/maths/rotation.js';
import { add, length, scale, subtract, type Vec3, vec3, ZERO } from '../../base/maths/vector.js';
import type { Body, Collider, Shape, Vehicle } from './rapier-api.js';

export interface Outline {
  readonly center: Vec3;
  /** Half the sides of the box. */
  readonly half: Vec3;
  /** Points in the body, one or more for each part, the largest part's first. Ground at one of them buries it. */
  readonly cores: readonly Vec3[];
}

/** Rapier's ShapeType, of the shapes that can be resized in place. Their `shape` does not show it. */
const [BALL, CUBOID, CAPSULE, CYLINDER, CONE, ROUND_CUBOID, ROUND_CYLINDER, ROUND_CONE] = [0, 1, 2, 10, 11, 12, 14, 15];
const CONVEX_HULLS = [9, 16];

const POINT: Outline = { center: ZERO, half: ZERO, cores: [] };
const all = (value: number): Vec3 => vec3(value, value, value);
const solid = (half: Vec3): Outline => ({ center: ZERO, half, cores: [ZERO] });
const padded = (outline: Outline, by = 0): Outline => (by ? { ...outline, half: add(outline.half, all(by)) } : outline);

export const halfOf = ({ min, max }: Box): Vec3 => scale(subtract(max, min), 0.5);

/** Half the sides of the upright box round a turned one. */
export function turnedHalf({ x, y, z, w }: Quat, half: Vec3): Vec3 {
  const row = (a: number, b: number, c: number): number =>
    2 * (Math.abs(a) * half.x + Math.abs(b) * half.y + Math.abs(c) * half.z);
  return vec3(
    row(0.5 - y * y - z * z, x * y - z * w, x * z + y * w),
    row(x * y + z * w, 0.5 - x * x - z * z, y * z - x * w),
    row(x * z - y * w, y * z + x * w, 0.5 - x * x - y * y),
  );
}

export function placed({ center, half, cores }: Outline, position: Vec3, rotation: Quat): Outline {
  const move = (point: Vec3): Vec3 => add(position, rotate(rotation, point));
  return { center: move(center), half: turnedHalf(rotation, half), cores: cores.map(move) };
}

const flat = (points: readonly Vec3[]): number[] => points.flatMap(({ x, y, z }) => [x, y, z]);

function around(points: ArrayLike<number>, cores: readonly Vec3[]): Outline {
  if (points.length === 0) return POINT;
  const box = boundsOf(points);
  return { center: middleOf(box), half: halfOf(box), cores };
}

function convex(points: ArrayLike<number>): Outline {
  const sum = [0, 0, 0];
  for (let i = 0; i < points.length; i++) sum[i % 3] += points[i];
  return around(points, [scale(vec3(sum[0], sum[1], sum[2]), 3 / points.length)]);
}

function joined(parts: Outline[]): Outline {
  if (parts.length === 1) return parts[0];
  parts.sort((a, b) => length(b.half) - length(a.half));
  const corners = parts.flatMap(({ center, half }) => [subtract(center, half), add(center, half)]);
  const cores = parts.flatMap((part) => part.cores);
  return around(flat(corners), cores);
}

function ofVoxels(data: Float32Array | Int32Array, size: Vec3): Outline {
  const sides = [size.x, size.y, size.z];
  const points = data instanceof Int32Array ? Array.from(data, (cell, i) => cell * sides[i % 3]) : data;
  return padded(around(points, []), Math.max(...sides));
}

/** Hollow shapes get no core: the middle of a ring may well be in the ground. */
function measure(shape: Shape): Outline {
  const { radius, halfHeight, halfExtents, vertices, heights, shapes, positions = [], rotations = [] } = shape;
  if (halfExtents) return solid(halfExtents);
  if (radius !== undefined) {
    return solid(vec3(radius, (halfHeight ?? radius) + (shape.type === CAPSULE ? radius : 0), radius));
  }
  if (vertices) return CONVEX_HULLS.includes(shape.type) ? convex(vertices) : around(vertices, []);
  if (shape.a && shape.b) return convex(flat([shape.a, shape.b, shape.c ?? shape.b]));
  if (shapes) return joined(shapes.map((part, i) => placed(ofShape(part), positions[i], rotations[i])));
  if (shape.data && shape.voxelSize) return ofVoxels(shape.data, shape.voxelSize);
  if (heights && shape.scale) {
    const highest = heights.reduce((most, height) => Math.max(most, Math.abs(height)), 0);
    return { ...POINT, half: vec3(shape.scale.x / 2, highest * shape.scale.y, shape.scale.z / 2) };
  }
  return POINT;
}

const measured = new WeakMap<Shape, Outline>();

function ofShape(shape: Shape): Outline {
  const outline = measured.get(shape) ?? padded(measure(shape), shape.borderRadius);
  measured.set(shape, outline);
  return outline;
}

function currentShape(collider: Collider): Shape | null {
  const { type } = collider.shape;
  if (type === BALL) return { type, radius: collider.radius() };
  if (type === CUBOID || type === ROUND_CUBOID) return { type, halfExtents: collider.halfExtents() ?? ZERO };
  if (![CAPSULE, CYLINDER, CONE, ROUND_CYLINDER, ROUND_CONE].includes(type)) return null;
  return { type, radius: collider.radius(), halfHeight: collider.halfHeight() };
}

export function outlineOfCollider(collider: Collider): Outline {
  const current = currentShape(collider);
  const outline = current ? padded(measure(current), collider.shape.borderRadius) : ofShape(collider.shape);
  return padded(outline, collider.contactSkin());
}

export function solidCollidersOf(body: Body): Collider[] {
  const colliders: Collider[] = [];
  for (let i = body.numColliders() - 1; i >= 0; i--) {
    const collider = body.collider(i);
    if (!collider.isSensor() && collider.isEnabled()) colliders.push(collider);
  }
  return colliders;
}

/** With all that the rays of its wheels can reach. */
export function outlineOfBody(body: Body, vehicle?: Vehicle): Outline {
  const parts = solidCollidersOf(body).map((collider) =>
    placed(outlineOfCollider(collider), collider.translationWrtParent() as Vec3, collider.rotationWrtParent() as Quat),
  );
  for (let wheel = 0; vehicle && wheel < vehicle.numWheels(); wheel++) {
    const ray = (vehicle.wheelSuspensionRestLength(wheel) ?? 0) + (vehicle.wheelRadius(wheel) ?? 0);
    parts.push({ center: vehicle.wheelChassisConnectionPointCs(wheel) ?? ZERO, half: all(ray), cores: [] });
  }
  return joined(parts);
}
