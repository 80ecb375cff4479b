// From packed bricks to a model. The GPU has found the volume and the uniform blocks, so no sample is read for them.
import type { Box } from '../../core/geometry.js';
import type { ModelData } from '../../model/model.js';
import { NO_MATERIAL } from '../../storage/block.js';
import { modelOf, toOctree, toVec3 } from '../../voxelize/assemble.js';
import { type Lattice, MESH_START } from '../../voxelize/lattice.js';
import type { Steps } from '../../voxelize/steps.js';
import type { BlockStock } from './block-stock.js';
import type { Counts, Samples } from './layout.js';
import { unpack } from './unpack.js';

export function* assemble(samples: Samples, lattice: Lattice, stock?: BlockStock): Steps<ModelData> {
  const { grid, voxels } = yield* unpack(samples, lattice.size, stock);
  const blocks = toOctree(grid, (distances) => ({ distances, materials: NO_MATERIAL }));
  return modelOf(blocks, voxels, boundsOf(samples.counts, lattice), lattice);
}

/** The mesh's box, and whatever thickening has added to it. */
function boundsOf({ swollenBelow, swollenUpTo }: Counts, { min, max, voxelSize }: Lattice): Box {
  return {
    min: toVec3(min.map((low, axis) => low - swollenBelow[axis] * voxelSize)),
    max: toVec3(max.map((high, axis) => Math.max(high, min[axis] + (swollenUpTo[axis] - MESH_START) * voxelSize))),
  };
}
