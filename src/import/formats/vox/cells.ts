// Turns coloured unit cubes into blocks: a sample in the middle of each cube, with its exact distance to their surface.

import type { Steps } from '../../../base/threads/steps.js';
import {
  BAND,
  BLOCK_SAMPLES,
  BLOCK_SIDE,
  makeBlock,
  NO_MATERIAL,
  packDistance,
  SATURATED,
  sampleIndex,
} from '../../../volume/block.js';
import { type Octree, withBlock } from '../../../volume/octree.js';

/** Cells count from zero, and stay a block clear of both ends of this range. */
export const CELL_RANGE = 1024 * BLOCK_SIDE;
const PADDED = BLOCK_SIDE + 2 * BAND;

const keyOf = (x: number, y: number, z: number): number => (x >> 4) | ((y >> 4) << 10) | ((z >> 4) << 20);
const cornerOf = (key: number): [number, number, number] => [
  (key & 1023) << 4,
  ((key >> 10) & 1023) << 4,
  (key >> 20) << 4,
];

/** Palette indices, where zero is empty, in sparse blocks. */
export class Cells {
  readonly blocks = new Map<number, Uint8Array>();
  filled = 0;

  set(x: number, y: number, z: number, index: number): void {
    let block = this.blocks.get(keyOf(x, y, z));
    if (!block) {
      block = new Uint8Array(BLOCK_SAMPLES);
      this.blocks.set(keyOf(x, y, z), block);
    }
    if (block[sampleIndex(x, y, z)] === 0) this.filled++;
    block[sampleIndex(x, y, z)] = index;
  }

  /** Copies a block and BAND cells around it. Returns whether any is filled. */
  readAround(key: number, padded: Uint8Array): boolean {
    const [minX, minY, minZ] = cornerOf(key).map((low) => low - BAND);
    let any = 0;
    let block: Uint8Array | undefined;
    for (let z = minZ, i = 0; z < minZ + PADDED; z++) {
      for (let y = minY; y < minY + PADDED; y++) {
        for (let x = minX; x < minX + PADDED; x++, i++) {
          if (x === minX || x % BLOCK_SIDE === 0) block = this.blocks.get(keyOf(x, y, z));
          padded[i] = block ? block[sampleIndex(x, y, z)] : 0;
          any |= padded[i];
        }
      }
    }
    return any !== 0;
  }
}

/** Squared distances from a cell's middle to the cube 0 to 3 steps away, times 4 so that they are whole numbers. */
const GAPS = [0, 1, 9, 25];
const FAR = 4 * BAND * BAND;
const DISTANCES = Array.from({ length: FAR + 1 }, (_, quarters) => packDistance(Math.sqrt(quarters) / 2));

/**
 * The squared distance from each cell to the nearest that is `filled`, or not. It separates into a pass for each axis.
 */
function squaredDistances(padded: Uint8Array, filled: boolean): Uint8Array {
  let squares = new Uint8Array(padded.length);
  for (let i = 0; i < padded.length; i++) squares[i] = (padded[i] !== 0) === filled ? 0 : FAR;
  for (const stride of [1, PADDED, PADDED * PADDED]) {
    // Near the ends of a row this wraps around, but only the middle of the block is used.
    const next = squares.slice();
    for (let i = BAND * stride; i < padded.length - BAND * stride; i++) {
      for (let steps = 1; steps <= BAND && GAPS[steps] < next[i]; steps++) {
        next[i] = Math.min(next[i], Math.min(squares[i - steps * stride], squares[i + steps * stride]) + GAPS[steps]);
      }
    }
    squares = next;
  }
  return squares;
}

/** `colors` has a stored colour for each palette index. */
export function* cellsToBlocks(cells: Cells, colors: readonly number[]): Steps<Octree> {
  const keys = new Set<number>();
  for (const key of cells.blocks.keys()) {
    for (let i = 0; i < 27; i++)
      keys.add(key + ((i % 3) - 1) + ((Math.floor(i / 3) % 3) - 1) * (1 << 10) + (Math.floor(i / 9) - 1) * (1 << 20));
  }
  const padded = new Uint8Array(PADDED * PADDED * PADDED);
  let blocks: Octree = null;
  let done = 0;
  for (const key of keys) {
    yield done++ / keys.size;
    if (!cells.readAround(key, padded)) continue;
    const [toFilled, toEmpty] = [squaredDistances(padded, true), squaredDistances(padded, false)];
    const distances = new Int16Array(BLOCK_SAMPLES);
    const ownColors = new Uint32Array(BLOCK_SAMPLES);
    for (let i = 0; i < BLOCK_SAMPLES; i++) {
      const at = (i & 15) + BAND + PADDED * (((i >> 4) & 15) + BAND + PADDED * ((i >> 8) + BAND));
      distances[i] = padded[at] ? -DISTANCES[toEmpty[at]] : DISTANCES[toFilled[at]];
      if (padded[at]) ownColors[i] = colors[padded[at]];
    }
    const block = makeBlock(distances, NO_MATERIAL, ownColors);
    if (block.distances !== SATURATED) blocks = withBlock(blocks, ...cornerOf(key), block);
  }
  return blocks;
}
