// Where shapes lie, in metres.
import { add, addScaled, type Box, type Quat, scale, subtract, type Vec3, vec3 } from '../../base/maths/vector.js';
import type { Shape } from './types.js';

export type Axes = readonly [x: Vec3, y: Vec3, z: Vec3];

/** A box that may be turned. */
export interface Frame {
  readonly center: Vec3;
  readonly axes: Axes;
  readonly halfSize: Vec3;
}

/** Where a rotation takes the three axes. The quaternion need not have unit length. */
function axesOf({ x, y, z, w }: Quat = { x: 0, y: 0, z: 0, w: 1 }): Axes {
  const k = 2 / (x * x + y * y + z * z + w * w);
  return [
    vec3(1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)),
    vec3(k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)),
    vec3(k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)),
  ];
}

const offset = (from: Vec3, axes: Axes, by: Vec3): Vec3 =>
  addScaled(addScaled(addScaled(from, axes[0], by.x), axes[1], by.y), axes[2], by.z);

export const middleOf = ({ min, max }: Box): Vec3 => scale(add(min, max), 0.5);

export function boxFrame({ center, size, rotation }: Shape & { type: 'box' }): Frame {
  return { center, axes: axesOf(rotation), halfSize: scale(size, 0.5) };
}

/** Around the model's bounds. */
export function modelFrame({ model, position, rotation, scale: factor = 1 }: Shape & { type: 'model' }): Frame {
  const axes = axesOf(rotation);
  const halfSize = scale(subtract(model.bounds.max, model.bounds.min), factor / 2);
  return { center: offset(position, axes, scale(middleOf(model.bounds), factor)), axes, halfSize };
}

const around = (center: Vec3, reach: Vec3): Box => ({ min: subtract(center, reach), max: add(center, reach) });

function frameBounds({ center, axes, halfSize }: Frame): Box {
  const sizes = axes.map(({ x, y, z }) => vec3(Math.abs(x), Math.abs(y), Math.abs(z))) as unknown as Axes;
  return around(center, offset(vec3(0, 0, 0), sizes, halfSize));
}

export function union(a: Box, b: Box): Box {
  return {
    min: vec3(Math.min(a.min.x, b.min.x), Math.min(a.min.y, b.min.y), Math.min(a.min.z, b.min.z)),
    max: vec3(Math.max(a.max.x, b.max.x), Math.max(a.max.y, b.max.y), Math.max(a.max.z, b.max.z)),
  };
}

export function widened({ min, max }: Box, by: number): Box {
  return { min: subtract(min, vec3(by, by, by)), max: add(max, vec3(by, by, by)) };
}

/** Half of its least width; of a model, that of its bounds. */
export function halfThickness(shape: Shape): number {
  if ('radius' in shape) return shape.radius;
  const { x, y, z } = (shape.type === 'box' ? boxFrame(shape) : modelFrame(shape)).halfSize;
  return Math.min(x, y, z);
}

export function shapeBounds(shape: Shape): Box {
  const point = (at: Vec3): Box => ({ min: at, max: at });
  switch (shape.type) {
    case 'sphere':
      return widened(point(shape.center), shape.radius);
    case 'capsule':
      return widened(union(point(shape.from), point(shape.to)), shape.radius);
    case 'box':
      return frameBounds(boxFrame(shape));
    case 'model':
      // Its surface can bulge past its bounds by up to a voxel of its own.
      return widened(frameBounds(modelFrame(shape)), shape.model.voxelSize * (shape.scale ?? 1));
  }
}
