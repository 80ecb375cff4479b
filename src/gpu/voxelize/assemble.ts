// From packed bricks to a model. The GPU has found the volume and the uniform blocks, so no sample is read for them.
import { type Box, type Vec3, vec3 } from '../../core/geometry.js';
import { contentId } from '../../model/hash.js';
import type { ModelData } from '../../model/model.js';
import { BLOCK_SIDE, NO_MATERIAL, SATURATED } from '../../storage/block.js';
import { cubeBox, type Octree, overlaps, rewrite } from '../../storage/octree.js';
import { ALL_AIR, ALL_SOLID, type BlockGrid } from '../../voxelize/block-grid.js';
import { type Lattice, MESH_START, noSurface } from '../../voxelize/lattice.js';
import type { Steps } from '../../voxelize/steps.js';
import type { BlockStock } from './block-stock.js';
import type { Counts, Samples } from './layout.js';
import { unpack } from './unpack.js';

const toVec3 = ([x, y, z]: number[]): Vec3 => vec3(x, y, z);

export function* assemble(samples: Samples, lattice: Lattice, stock?: BlockStock): Steps<ModelData> {
  const { grid, voxels } = yield* unpack(samples, lattice.size, stock);
  const { voxelSize } = lattice;
  if (voxels === 0) throw noSurface();
  const content = {
    bounds: boundsOf(samples.counts, lattice),
    voxelSize,
    volume: voxels * voxelSize * voxelSize * voxelSize,
    origin: toVec3(lattice.min.map((low) => low - MESH_START * voxelSize)),
    blocks: toOctree(grid),
  };
  return { id: contentId(content), ...content };
}

/** The mesh's box, and whatever thickening has added to it. */
function boundsOf({ swollenBelow, swollenUpTo }: Counts, { min, max, voxelSize }: Lattice): Box {
  return {
    min: toVec3(min.map((low, axis) => low - swollenBelow[axis] * voxelSize)),
    max: toVec3(max.map((high, axis) => Math.max(high, min[axis] + (swollenUpTo[axis] - MESH_START) * voxelSize))),
  };
}

function toOctree(grid: BlockGrid): Octree {
  const [sizeX, sizeY, sizeZ] = grid.size;
  const box = { ...cubeBox(0, 0, 0, 1), maxX: sizeX - 1, maxY: sizeY - 1, maxZ: sizeZ - 1 };
  return rewrite(null, (_node, x, y, z, side) => {
    if (!overlaps(box, x, y, z, side)) return null;
    if (side > BLOCK_SIDE) return undefined;
    const block = grid.block(x, y, z);
    return block === ALL_AIR ? null : { distances: block === ALL_SOLID ? -SATURATED : block, materials: NO_MATERIAL };
  });
}
