// Puts the blocks that were read back in their places.

import { ALL_AIR, ALL_SOLID, BlockGrid, type Size } from '../../import/voxelizer/block-grid.js';
import { DISTANCE_SCALE } from '../../volume/block.js';
import type { Digest } from '../../volume/model/hash.js';
import { ENTRY_WORDS, FIRST_MIXED, type Samples, SOLID_BLOCK } from './layout.js';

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
