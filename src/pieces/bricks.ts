// The blocks of a model that hold solid samples, each with a bit for every sample.

import { blockKey, forEachCorner } from '../edit/support/rows.js';
import { BLOCK_SAMPLES, BLOCK_SIDE, type Block, UNTOUCHED } from '../storage/block.js';
import { boxOfBits, cubeBox, forEachBlock, type Octree, type SampleBox } from '../storage/octree.js';

export const ROWS = BLOCK_SAMPLES / BLOCK_SIDE;
export const FULL_ROW = 0xffff;
/** The rows of every brick that is solid throughout. */
export const FULL = new Uint16Array(ROWS).fill(FULL_ROW);

export interface Brick {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly block: Block;
  /** Y fastest, then z. Bit x is set where the sample is solid. */
  readonly rows: Uint16Array;
  /** Of the solid samples. */
  readonly box: SampleBox;
}

/** By `blockKey`. A brick comes after those below it on each axis. */
export type Bricks = Map<number, Brick>;

export const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

export function countBits(bits: number): number {
  let count = 0;
  for (let left = bits; left; left &= left - 1) count++;
  return count;
}

/** Around the set bits of a block's rows, of which there must be some. */
export function boxOfRows(rows: Uint16Array, x: number, y: number, z: number): SampleBox {
  if (rows === FULL) return cubeBox(x, y, z, BLOCK_SIDE);
  let [xs, ys, zs] = [0, 0, 0];
  for (let row = 0; row < ROWS; row++) {
    if (rows[row] === 0) continue;
    xs |= rows[row];
    ys |= 1 << (row & 15);
    zs |= 1 << (row >> 4);
  }
  return boxOfBits(x, y, z, xs, ys, zs);
}

function rowsOf({ distances }: Block): Uint16Array | null {
  if (typeof distances === 'number') return distances < 0 && distances !== UNTOUCHED ? FULL : null;
  const rows = new Uint16Array(ROWS);
  let [any, all] = [0, FULL_ROW];
  for (let row = 0, i = 0; row < ROWS; row++) {
    let bits = 0;
    for (let x = 0; x < BLOCK_SIDE; x++, i++) if (distances[i] < 0 && distances[i] !== UNTOUCHED) bits |= 1 << x;
    rows[row] = bits;
    any |= bits;
    all &= bits;
  }
  return all === FULL_ROW ? FULL : any ? rows : null;
}

export function bricksOf(root: Octree): Bricks {
  const bricks: Bricks = new Map();
  forEachBlock(
    root,
    () => true,
    (block, ...cube) => {
      const rows = rowsOf(block);
      if (!rows) return;
      forEachCorner(cubeBox(...cube), (x, y, z) => {
        bricks.set(blockKey(x, y, z), { x, y, z, block, rows, box: boxOfRows(rows, x, y, z) });
      });
    },
  );
  return bricks;
}
