// Makes a model of the blocks that were read back. The GPU has found the volume and the digests, so no sample is read.
import type { Box } from '../../base/maths/box.js';
import { modelOf, toOctree, toVec3 } from '../../import/voxelizer/finish-model.js';
import { ALL_AIR, ALL_SOLID, BlockGrid, type Size } from '../../import/voxelizer/grid/block-grid.js';
import { MESH_START, type MeshLattice } from '../../import/voxelizer/grid/lattice.js';
import { DISTANCE_SCALE, NO_MATERIAL } from '../../volume/block.js';
import type { Digest } from '../../volume/model/hash.js';
import type { ModelData } from '../../volume/model/model.js';
import { type Counts, ENTRY_WORDS, FIRST_MIXED, type Samples, SOLID_BLOCK } from './layout.js';

export function assemble(samples: Samples, lattice: MeshLattice): ModelData {
  const { grid, voxels, digests } = unpack(samples, lattice.size);
  const blocks = toOctree(grid, (distances) => ({ distances, materials: NO_MATERIAL }));
  return modelOf(blocks, voxels, boundsOf(samples.counts, lattice), lattice, digests);
}

/** The mesh's box, and whatever thickening has added to it. */
function boundsOf({ dilatedBelow, dilatedUpTo }: Counts, { min, max, voxelSize }: MeshLattice): Box {
  return {
    min: toVec3(min.map((low, axis) => low - dilatedBelow[axis] * voxelSize)),
    max: toVec3(max.map((high, axis) => Math.max(high, min[axis] + (dilatedUpTo[axis] - MESH_START) * voxelSize))),
  };
}

export interface Unpacked {
  grid: BlockGrid;
  /** The solid's volume. */
  voxels: number;
  digests: Map<Int16Array, Digest>;
}

export function unpack({ entries, blocks }: Samples, size: Size): Unpacked {
  const grid = new BlockGrid(size, ALL_AIR);
  const digests = new Map<Int16Array, Digest>();
  let units = 0;
  for (let slot = 0; slot < grid.blocks.length; slot++) {
    const at = slot * ENTRY_WORDS;
    const kind = entries[at];
    units += entries[at + 1];
    if (kind === SOLID_BLOCK) grid.blocks[slot] = ALL_SOLID;
    if (kind < FIRST_MIXED) continue;
    grid.blocks[slot] = blocks[kind - FIRST_MIXED];
    digests.set(grid.blocks[slot], [entries[at + 2], entries[at + 3]]);
  }
  return { grid, voxels: units / DISTANCE_SCALE, digests };
}
