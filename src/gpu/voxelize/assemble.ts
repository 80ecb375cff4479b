// From blocks to a model. The GPU has found the volume, the uniform blocks and the digests, so no sample is read.
import type { Box } from '../../base/maths/box.js';
import { modelOf, toOctree, toVec3 } from '../../import/voxelizer/assemble.js';
import { type Lattice, MESH_START } from '../../import/voxelizer/lattice.js';
import { NO_MATERIAL } from '../../volume/block.js';
import type { ModelData } from '../../volume/model/model.js';
import type { Counts, Samples } from './layout.js';
import { unpack } from './unpack.js';

export function assemble(samples: Samples, lattice: Lattice): ModelData {
  const { grid, voxels, digests } = unpack(samples, lattice.size);
  const blocks = toOctree(grid, (distances) => ({ distances, materials: NO_MATERIAL }));
  return modelOf(blocks, voxels, boundsOf(samples.counts, lattice), lattice, digests);
}

/** The mesh's box, and whatever thickening has added to it. */
function boundsOf({ swollenBelow, swollenUpTo }: Counts, { min, max, voxelSize }: Lattice): Box {
  return {
    min: toVec3(min.map((low, axis) => low - swollenBelow[axis] * voxelSize)),
    max: toVec3(max.map((high, axis) => Math.max(high, min[axis] + (swollenUpTo[axis] - MESH_START) * voxelSize))),
  };
}
