// Where shapes lie, in metres.

import { around, type Box, middleOf, union, widened } from '../../../base/maths/box.js';
import { type Axes, axesOf } from '../../../base/maths/rotation.js';
import { addScaled, scale, subtract, type Vec3, vec3 } from '../../../base/maths/vector.js';
import type { Shape } from '../types.js';

/** A box that may be turned. */
export interface Frame {
  readonly center: Vec3;
  readonly axes: Axes;
  readonly halfSize: Vec3;
}

const offset = (from: Vec3, axes: Axes, by: Vec3): Vec3 =>
  addScaled(addScaled(addScaled(from, axes[0], by.x), axes[1], by.y), axes[2], by.z);

export function boxFrame({ center, size, rotation }: Shape & { type: 'box' }): Frame {
  return { center, axes: axesOf(rotation), halfSize: scale(size, 0.5) };
}

/** Around the model's bounds. */
export function modelFrame({ model, position, rotation, scale: factor = 1 }: Shape & { type: 'model' }): Frame {
  const axes = axesOf(rotation);
  const halfSize = scale(subtract(model.bounds.max, model.bounds.min), factor / 2);
  return { center: offset(position, axes, scale(middleOf(model.bounds), factor)), axes, halfSize };
}

function frameBounds({ center, axes, halfSize }: Frame): Box {
  const sizes = axes.map(({ x, y, z }) => vec3(Math.abs(x), Math.abs(y), Math.abs(z))) as unknown as Axes;
  return around(center, offset(vec3(0, 0, 0), sizes, halfSize));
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
