// Finds the facets near each block, by descending an octree that hands each child only its own.
import { BLOCK_SIDE } from '../../storage/block.js';
import { type BlockGrid, type Cube, childCube, rootCube } from '../block-grid.js';
import { OverlapFilter } from '../overlap.js';
import { type Steps, stage } from '../steps.js';
import type { Facets } from '../triangles.js';

/** Visits every block with a sample that has a facet within `reach` along all three axes. */
export function* forBlocksNear(
  grid: BlockGrid,
  facets: Facets,
  reach: number,
  visitBlock: (cube: Cube, near: Uint32Array) => Steps<void>,
): Steps<void> {
  if (facets.count === 0) return;
  const filter = new OverlapFilter(facets.corners, facets.count);

  function* visit(cube: Cube, near: Uint32Array, done: number, share: number): Steps<void> {
    if (cube[3] === BLOCK_SIDE) {
      yield* stage(done, done + share, visitBlock(cube, near));
      yield done + share;
      return;
    }
    const lists = filter.split(near, cube, reach);
    const total = lists.reduce((sum, own) => sum + own.length, 0);
    let before = 0;
    for (const [octant, own] of lists.entries()) {
      const child = childCube(cube, octant);
      if (own.length > 0 && grid.holds(child[0], child[1], child[2])) {
        yield* visit(child, own, done + (share * before) / total, (share * own.length) / total);
      }
      before += own.length;
    }
  }
  yield* visit(rootCube(grid.size), filter.all, 0, 1);
}
