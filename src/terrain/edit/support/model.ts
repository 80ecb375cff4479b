import { addScaled, vec3 } from '../../../base/maths/vector.js';
import { contentId } from '../../../volume/model/hash.js';
import type { ModelData } from '../../../volume/model/model.js';
import { surfacePoints } from '../../../volume/model/samples.js';
import type { Octree } from '../../../volume/octree.js';
import { voxelsIn } from '../filling.js';

/** Measures and names blocks that hold a solid sample. */
export function modelOf(blocks: Octree, { origin, voxelSize }: Pick<ModelData, 'origin' | 'voxelSize'>): ModelData {
  const points = surfacePoints(blocks);
  const [min, max] = [Math.min, Math.max].map((pick) => {
    const [x, y, z] = [0, 1, 2].map((axis) => {
      let extreme = points[axis];
      for (let i = axis; i < points.length; i += 3) extreme = pick(extreme, points[i]);
      return extreme;
    });
    return addScaled(origin, vec3(x, y, z), voxelSize);
  });
  const volume = voxelsIn(blocks) * voxelSize * voxelSize * voxelSize;
  const content = { bounds: { min, max }, voxelSize, volume, origin, blocks };
  return { id: contentId(content), ...content };
}
