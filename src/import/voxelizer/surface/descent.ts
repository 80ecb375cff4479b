// Finds the facets near each block, by descending an octree that hands each child only its own.

import { type Steps, stage } from '../../../base/threads/steps.js';
import { BLOCK_SIDE } from '../../../volume/block.js';
import { type Cube, childCube } from '../../../volume/sample-box.js';
import { type BlockGrid, rootCube } from '../block-grid.js';
import type { BlockBins } from './block-bins.js';

const NONE = new Uint32Array(0);

/** Visits once every block that has a facet near it. */
export function* forBlocksNear(
  grid: BlockGrid,
  bins: BlockBins,
  visitBlock: (cube: Cube, near: Uint32Array) => Steps<void>,
): Steps<void> {
  const isVisited = new Uint8Array(grid.blocks.length);
  const total = bins.small.length + bins.large.length;
  let done = 0;

  /** `weight` is the block's share of the large facets. */
  function* visit(slot: number, large: Uint32Array, weight: number): Steps<void> {
    const from = done / total;
    done = Math.min(done + weight + bins.smallCount(slot), total);
    isVisited[slot] = 1;
    yield* stage(from, done / total, visitBlock(grid.cubeOf(slot), bins.near(slot, large)));
    yield done / total;
  }

  function* descend(cube: Cube, large: Uint32Array, weight: number): Steps<void> {
    const [x, y, z, side] = cube;
    if (large.length === 0 || !grid.holds(x, y, z)) return;
    if (side === BLOCK_SIDE) return yield* visit(grid.slot(x, y, z), large, weight);
    const lists = bins.filter.split(large, cube, bins.reach);
    const dealt = lists.reduce((sum, own) => sum + own.length, 0);
    for (const [octant, own] of lists.entries())
      yield* descend(childCube(cube, octant), own, (weight * own.length) / dealt);
  }

  yield* descend(rootCube(grid.size), bins.large, bins.large.length);
  for (let slot = 0; slot < isVisited.length; slot++) {
    if (!isVisited[slot] && bins.smallCount(slot) > 0) yield* visit(slot, NONE, 0);
  }
}
