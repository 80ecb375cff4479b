// Where shapes lie, in metres.

import { type Box, boundsOfOriented, middleOf, type OrientedBox, union, widened } from '../../../base/maths/box.js';
import { axesOf, offsetAlong } from '../../../base/maths/rotation.js';
import { scale, subtract, type Vec3 } from '../../../base/maths/vector.js';
import type { Shape } from '../types.js';

export function orientedBoxOf({ center, size, rotation }: Shape & { type: 'box' }): OrientedBox {
  return { center, axes: axesOf(rotation), halfSize: scale(size, 0.5) };
}

/** The box around a placed model's bounds. */
export function modelBoxOf({ model, position, rotation, scale: factor = 1 }: Shape & { type: 'model' }): OrientedBox {
  const axes = axesOf(rotation);
  const halfSize = scale(subtract(model.bounds.max, model.bounds.min), factor / 2);
  return { center: offsetAlong(position, axes, scale(middleOf(model.bounds), factor)), axes, halfSize };
}

/** Half of a shape's least width. For a model, that is the width of its bounds. */
export function halfThickness(shape: Shape): number {
  if ('radius' in shape) return shape.radius;
  const { x, y, z } = (shape.type === 'box' ? orientedBoxOf(shape) : modelBoxOf(shape)).halfSize;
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
      return boundsOfOriented(orientedBoxOf(shape));
    case 'model':
      // A model's surface can bulge past its bounds by up to one of its own voxels.
      return widened(boundsOfOriented(modelBoxOf(shape)), shape.model.voxelSize * (shape.scale ?? 1));
  }
}
