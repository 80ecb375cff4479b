// Carries colours from the painted samples to the rest of the solid, breadth first, so that the nearest arrives first.

import type { Steps } from '../../../base/threads/steps.js';
import { BLOCK_SAMPLES, NO_COLOR, SATURATED } from '../../../volume/block.js';
import { ALL_AIR, ALL_SOLID, type BlockGrid } from '../grid/block-grid.js';
import { IdQueue, indexOf, type Neighbours, OUTSIDE, SIDES, sampleId, slotOf } from '../grid/sample-ids.js';

const VISITS_PER_STEP = 20_000;

type ColorChannel = Uint32Array | number;

/** Completes `colors`, in which each block is NO_COLOR or an array. `fallback` is for a grid with nothing painted. */
export function* spreadColors(
  grid: BlockGrid,
  neighbours: Neighbours,
  colors: ColorChannel[],
  fallback: number,
): Steps<void> {
  const spreader = new Spreader(grid, neighbours, colors);
  const slots = grid.blocks.length;
  for (let slot = 0; slot < slots; slot++) if (spreader.prepare(slot)) yield (0.2 * slot) / slots;
  while (spreader.advance(VISITS_PER_STEP)) yield 0.2;
  spreader.spreadByBlocks();
  for (let slot = 0; slot < slots; slot++) if (spreader.complete(slot, fallback)) yield 0.8 + (0.2 * slot) / slots;
}

const isDeep = (block: Int16Array): boolean => block === ALL_SOLID || block.every((sample) => sample === -SATURATED);

class Spreader {
  private readonly samples = new IdQueue();
  /** Per slot, the colours of a block that has them sample by sample. */
  private readonly arrays: (Uint32Array | null)[];
  /** Per slot: for a deep block the first colour to reach it, and for any other the last. */
  private readonly blockColors: Uint32Array;

  constructor(
    private readonly grid: BlockGrid,
    private readonly neighbours: Neighbours,
    private readonly colors: ColorChannel[],
  ) {
    this.arrays = new Array(colors.length).fill(null);
    this.blockColors = new Uint32Array(colors.length);
  }

  /** Queues a block's painted samples. Returns whether it took any work. */
  prepare(slot: number): boolean {
    const block = this.grid.blocks[slot];
    const painted = this.colors[slot];
    if (typeof painted === 'number') {
      if (block === ALL_AIR || block === ALL_SOLID) return false;
      if (!isDeep(block) && block.some((sample) => sample < 0)) this.arrays[slot] = new Uint32Array(BLOCK_SAMPLES);
      else if (block[0] < 0) this.grid.blocks[slot] = ALL_SOLID;
      return true;
    }
    this.arrays[slot] = painted;
    for (let index = 0; index < BLOCK_SAMPLES; index++) {
      if (painted[index] === NO_COLOR) continue;
      this.samples.push(sampleId(slot, index));
      this.blockColors[slot] = painted[index];
    }
    return true;
  }

  /** Returns whether there is more to do. */
  advance(visits: number): boolean {
    const { samples, arrays, neighbours, blockColors } = this;
    const { blocks } = this.grid;
    for (let left = visits; left > 0 && !samples.isEmpty; left--) {
      const id = samples.shift();
      const color = (arrays[slotOf(id)] as Uint32Array)[indexOf(id)];
      for (let side = 0; side < SIDES; side++) {
        const next = neighbours.ofSample(id, side);
        if (next === OUTSIDE) continue;
        const slot = slotOf(next);
        const array = arrays[slot];
        if (array === null) {
          blockColors[slot] ||= color;
        } else if (array[indexOf(next)] === NO_COLOR && blocks[slot][indexOf(next)] < 0) {
          array[indexOf(next)] = color;
          blockColors[slot] = color;
          samples.push(next);
        }
      }
    }
    return !samples.isEmpty;
  }

  /** Spreads colours from block to block, through air too, so that a part with no triangle near it gets one as well. */
  spreadByBlocks(): void {
    const { blockColors, neighbours } = this;
    const slots = new IdQueue();
    for (let slot = 0; slot < blockColors.length; slot++) if (blockColors[slot] !== NO_COLOR) slots.push(slot);
    while (!slots.isEmpty) {
      const slot = slots.shift();
      for (let side = 0; side < SIDES; side++) {
        const next = neighbours.ofBlock(slot, side);
        if (next === OUTSIDE || blockColors[next] !== NO_COLOR) continue;
        blockColors[next] = blockColors[slot];
        slots.push(next);
      }
    }
  }

  /** Gives the block's colour to whatever solid has none yet. Returns whether it took any work. */
  complete(slot: number, fallback: number): boolean {
    const block = this.grid.blocks[slot];
    const array = this.arrays[slot];
    const color = this.blockColors[slot] || fallback;
    this.colors[slot] = array ?? (block === ALL_SOLID ? color : NO_COLOR);
    if (array === null) return false;
    for (let index = 0; index < BLOCK_SAMPLES; index++) {
      if (array[index] === NO_COLOR && block[index] < 0) array[index] = color;
    }
    return true;
  }
}
