// Applies the `fill` option, which may keep only a shell of the solid, or the regions around some seeds.

import { type Steps, stage } from '../../../base/threads/steps.js';
import { BLOCK_SAMPLES } from '../../../volume/block.js';
import { ALL_AIR, BlockGrid } from '../grid/block-grid.js';
import type { MeshLattice } from '../grid/lattice.js';
import { Neighbours } from '../grid/sample-ids.js';
import type { VoxelizeJob } from '../job.js';
import { measureDistances } from '../surface/distances.js';
import { meshFacets } from '../triangles.js';
import { restoreDepths } from './depths.js';
import { floodSeeds } from './flood.js';

/** The depth of a shell, in voxels. It exceeds the diagonal of a cell, so the shell is closed however it lies. */
const SKIN_DEPTH = 2;

/** Returns `solid` itself for a solid fill, and otherwise a new grid. */
export function* applyFill(solid: BlockGrid, job: VoxelizeJob, lattice: MeshLattice): Steps<BlockGrid> {
  const { fill } = job;
  if (fill === 'solid') return solid;
  const grid = new BlockGrid(solid.size, ALL_AIR);
  const measured = fill === 'shell' ? 0.9 : 0.6;
  yield* stage(0, measured, measureDistances(grid, meshFacets(job, lattice, SKIN_DEPTH)));
  // What lies both near a triangle and in the solid is a skin whose outer face is the solid's own.
  for (let slot = 0; slot < grid.blocks.length; slot++) {
    if (grid.blocks[slot] === ALL_AIR) continue;
    intersect(grid.writable(slot), solid.blocks[slot]);
    yield measured + (0.1 * slot) / grid.blocks.length;
  }
  if (fill === 'shell') return grid;
  const neighbours = new Neighbours(grid);
  yield* stage(0.7, 0.8, floodSeeds(grid, solid, neighbours, fill.seeds, lattice));
  yield* stage(0.8, 1, restoreDepths(grid, neighbours));
  return grid;
}

function intersect(block: Int16Array, other: Int16Array): void {
  for (let index = 0; index < BLOCK_SAMPLES; index++) block[index] = Math.max(block[index], other[index]);
}
