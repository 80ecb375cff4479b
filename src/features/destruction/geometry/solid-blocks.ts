// The blocks of a model that hold solid samples.

import type { Kernel } from '../../../kernels/kernel.js';
import { blockKey, forEachCorner, measure, NONE, type Rows, solidsOf } from '../../../terrain/edit/detach/rows.js';
import { BLOCK_SIDE, type Block } from '../../../volume/block.js';
import { forEachBlock, type Octree } from '../../../volume/octree.js';
import { cubeBox, type SampleBox } from '../../../volume/sample-box.js';

export interface Brick {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly block: Block;
  /** The solid samples, their number, and the box around them. */
  readonly rows: Rows;
  readonly count: number;
  readonly box: SampleBox;
}

/** By `blockKey`. */
export type Bricks = Map<number, Brick>;

/** `air` is a kernel over empty air. */
export function bricksOf(air: Kernel, root: Octree): Bricks {
  const bricks: Bricks = new Map();
  const solidsAt = solidsOf(air, root);
  forEachBlock(
    root,
    () => true,
    (block, ...cube) => {
      const rows = solidsAt(cube[0], cube[1], cube[2]);
      if (rows === NONE) return;
      forEachCorner(cubeBox(...cube), (x, y, z) => {
        bricks.set(blockKey(x, y, z), { x, y, z, block, rows, ...measure(rows, x, y, z) });
      });
    },
  );
  return bricks;
}

export function forEachSample(rows: Rows, visit: (x: number, y: number, z: number, row: number) => void): void {
  for (let row = 0; row < rows.length; row++) {
    for (let left = rows[row]; left; left &= left - 1) {
      visit(row % BLOCK_SIDE, 31 - Math.clz32(left & -left), row >> 4, row);
    }
  }
}
