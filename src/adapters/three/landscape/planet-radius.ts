// Measures a round world that has no sea to say how large it is.
import { Vector3 } from 'three';
import type { Vec3 } from '../../../base/maths/vector.js';
import type { Field } from '../../../generate/field/graph.js';
import type { World } from '../../../world/types.js';

/** In voxels. The search steps inward by a share, so that it meets the outermost ground, also of a hollow world. */
const [FARTHEST, NEAREST, STEP] = [4e6, 8, 0.94];

/** The median distance of the generated ground from the centre, along the six axes. */
export function measureRadius(world: World, density: Field, center: Vec3): number {
  const point = new Vector3();
  const radii = [0, 1, 2, 3, 4, 5].map((way) => {
    const isSolid = (radius: number): boolean =>
      world.sample(
        density,
        point
          .set(0, 0, 0)
          .setComponent(way >> 1, way & 1 ? -radius : radius)
          .add(center),
      ) < 0;
    let radius = FARTHEST * world.voxelSize;
    while (radius > NEAREST * world.voxelSize && !isSolid(radius)) radius *= STEP;
    for (let step = radius * (1 - STEP); step > world.voxelSize; step /= 2) if (isSolid(radius + step)) radius += step;
    return radius;
  });
  return radii.sort((a, b) => a - b)[3];
}
