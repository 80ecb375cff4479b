// A sample of a BlockGrid as one number: its block's slot, then its index in the block. The largest grid needs 31 bits.
import { BLOCK_SAMPLES, BLOCK_SHIFT, BLOCK_SIDE, sampleIndex } from '../../../volume/block.js';
import type { BlockGrid } from './block-grid.js';

const INDEX_BITS = 3 * BLOCK_SHIFT;
const LAST = BLOCK_SIDE - 1;

/** Sides are numbered -x, +x, -y, +y, -z, +z. */
export const SIDES = 6;
/** Stands for a slot or sample beyond the grid. */
export const OUTSIDE = -1;

export const sampleId = (slot: number, index: number): number => (slot << INDEX_BITS) | index;
export const slotOf = (id: number): number => id >> INDEX_BITS;
export const indexOf = (id: number): number => id & (BLOCK_SAMPLES - 1);

export function sampleAt(grid: BlockGrid, x: number, y: number, z: number): number {
  return grid.holds(x, y, z) ? sampleId(grid.slot(x, y, z), sampleIndex(x, y, z)) : OUTSIDE;
}

export function distanceAt(grid: BlockGrid, id: number): number {
  return (id === OUTSIDE ? grid.blank : grid.blocks[slotOf(id)])[indexOf(id)];
}

/** Steps from a block or sample of a grid to the next. */
export class Neighbours {
  private readonly slots: Int32Array;

  constructor(grid: BlockGrid) {
    this.slots = new Int32Array(grid.blocks.length * SIDES);
    for (let slot = 0; slot < grid.blocks.length; slot++) {
      const [x, y, z] = grid.cubeOf(slot);
      for (let side = 0; side < SIDES; side++) {
        const next = [x, y, z];
        next[side >> 1] += side & 1 ? BLOCK_SIDE : -BLOCK_SIDE;
        this.slots[slot * SIDES + side] = slotOf(sampleAt(grid, next[0], next[1], next[2]));
      }
    }
  }

  ofBlock(slot: number, side: number): number {
    return this.slots[slot * SIDES + side];
  }

  ofSample(id: number, side: number): number {
    const shift = (side >> 1) * BLOCK_SHIFT;
    const along = (id >> shift) & LAST;
    if (side & 1 ? along < LAST : along > 0) return side & 1 ? id + (1 << shift) : id - (1 << shift);
    const slot = this.ofBlock(slotOf(id), side);
    return slot === OUTSIDE ? OUTSIDE : sampleId(slot, indexOf(id) ^ (LAST << shift));
  }
}

/** First in, first out. It holds only what is still waiting. */
export class IdQueue {
  private ids = new Int32Array(BLOCK_SAMPLES);
  private head = 0;
  private tail = 0;

  get isEmpty(): boolean {
    return this.head === this.tail;
  }

  push(id: number): void {
    if (this.tail === this.ids.length) this.makeRoom();
    this.ids[this.tail++] = id;
  }

  shift(): number {
    return this.ids[this.head++];
  }

  private makeRoom(): void {
    const waiting = this.ids.subarray(this.head);
    if (waiting.length * 2 > this.ids.length) this.ids = new Int32Array(this.ids.length * 2);
    this.ids.set(waiting);
    this.head = 0;
    this.tail = waiting.length;
  }
}
