// From packed bricks to the blocks of a model.
import { BLOCK_SAMPLES, DISTANCE_SCALE, SATURATED } from '../../storage/block.js';
import { ALL_AIR, ALL_SOLID, BlockGrid, type Size } from '../../voxelize/block-grid.js';
import type { Steps } from '../../voxelize/steps.js';
import { BlockStock } from './block-stock.js';
import { AIR_BRICK, BRICK_SIDE, RECORD_HEADER, type Samples, SOLID_BRICK } from './layout.js';

const BLOCKS_PER_STEP = 128;
/** Two samples. */
const SOLID_WORD = (-SATURATED << 16) | (-SATURATED & 0xffff);

export interface Unpacked {
  grid: BlockGrid;
  /** The solid's volume. */
  voxels: number;
}

export function* unpack({ packed, bricks }: Samples, size: Size, stock = new BlockStock()): Steps<Unpacked> {
  const grid = new BlockGrid(size, ALL_AIR);
  const unpacker = new Unpacker(new Int32Array(packed.buffer, packed.byteOffset, packed.length), bricks, stock);
  for (let first = 0; first < grid.blocks.length; first += BLOCKS_PER_STEP) {
    unpacker.unpackBlocks(grid.blocks, first, Math.min(first + BLOCKS_PER_STEP, grid.blocks.length));
    yield first / grid.blocks.length;
  }
  return { grid, voxels: unpacker.voxels };
}

class Unpacker {
  voxels = 0;
  /** What `packed` says of the eight bricks of the block in hand. */
  private readonly entries = new Int32Array(8);

  constructor(
    private readonly packed: Int32Array,
    private readonly bricks: Size,
    private readonly stock: BlockStock,
  ) {}

  unpackBlocks(blocks: Int16Array[], first: number, end: number): void {
    const { packed, entries } = this;
    const [bricksX, bricksY] = this.bricks;
    for (let slot = first; slot < end; slot++) {
      const x = (slot * 2) % bricksX;
      const y = (Math.floor((slot * 2) / bricksX) * 2) % bricksY;
      const z = Math.floor((slot * 4) / (bricksX * bricksY)) * 2;
      let isUniform = true;
      for (let octant = 0; octant < 8; octant++) {
        entries[octant] =
          packed[x + (octant & 1) + bricksX * (y + ((octant >> 1) & 1) + bricksY * (z + (octant >> 2)))];
        if (entries[octant] !== entries[0]) isUniform = false;
      }
      if (!isUniform) {
        blocks[slot] = this.unpackBlock();
      } else if (entries[0] === SOLID_BRICK) {
        blocks[slot] = ALL_SOLID;
        this.voxels += BLOCK_SAMPLES;
      }
    }
  }

  private unpackBlock(): Int16Array {
    const block = this.stock.take();
    const words = new Int32Array(block.buffer, block.byteOffset, BLOCK_SAMPLES / 2);
    for (let octant = 0; octant < 8; octant++) {
      const entry = this.entries[octant];
      const start = (octant & 1) * 4 + ((octant >> 1) & 1) * 64 + (octant >> 2) * 1024;
      if (entry === SOLID_BRICK) {
        fillSolid(words, start, -1);
        fillSolid(words, start + 512, -1);
        this.voxels += BRICK_SIDE ** 3;
      } else if (entry !== AIR_BRICK) {
        const { packed } = this;
        const upperRows = copyRows(words, start, packed[entry], packed, entry + RECORD_HEADER);
        copyRows(words, start + 512, packed[entry + 1], packed, upperRows);
        fillSolid(words, start, packed[entry + 2]);
        fillSolid(words, start + 512, packed[entry + 3]);
        this.voxels += packed[entry + 4] / DISTANCE_SCALE;
      }
    }
    return block;
  }
}

/** Where the lowest of a mask's rows is, in words from the start of its half of a brick. */
function lowestRowOffset(mask: number): number {
  const row = 31 - Math.clz32(mask & -mask);
  return ((row & 7) << 3) | ((row >> 3) << 7);
}

function fillSolid(words: Int32Array, start: number, mask: number): void {
  for (let left = mask; left !== 0; left &= left - 1) {
    const at = start + lowestRowOffset(left);
    words[at] = SOLID_WORD;
    words[at + 1] = SOLID_WORD;
    words[at + 2] = SOLID_WORD;
    words[at + 3] = SOLID_WORD;
  }
}

/** Returns where the rows end in `packed`. */
function copyRows(words: Int32Array, start: number, mask: number, packed: Int32Array, first: number): number {
  let from = first;
  for (let left = mask; left !== 0; left &= left - 1, from += 4) {
    const at = start + lowestRowOffset(left);
    words[at] = packed[from];
    words[at + 1] = packed[from + 1];
    words[at + 2] = packed[from + 2];
    words[at + 3] = packed[from + 3];
  }
  return from;
}
