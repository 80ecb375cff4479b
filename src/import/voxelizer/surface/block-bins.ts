// Finds the triangles near each block. Small ones are binned by their boxes, and large ones descend an octree.

import { type Steps, stage } from '../../../base/threads/steps.js';
import { BLOCK_SHIFT, BLOCK_SIDE } from '../../../volume/block.js';
import { type Cube, childCube } from '../../../volume/sample-box.js';
import { type BlockGrid, rootCube } from '../grid/block-grid.js';
import { OverlapFilter, SMALL_SIDES } from '../overlap.js';
import type { Corners } from '../triangles.js';

const IS_LARGE = -1;

export class BlockBins {
  readonly filter: OverlapFilter;
  readonly large: Uint32Array;
  /** The small triangles, block by block. */
  readonly small: Uint32Array;
  /** Per slot of the grid, where its triangles start in `small`. */
  private readonly starts: Int32Array;
  /** The distance between neighbouring blocks along x, y and z, in slots. */
  private readonly strides: Int32Array;

  /** A triangle is near a block if it comes within `reach` of its samples along all three axes. */
  constructor(
    corners: Corners,
    count: number,
    grid: BlockGrid,
    readonly reach: number,
  ) {
    const [blocksX, blocksY] = grid.size.map((samples) => samples >> BLOCK_SHIFT);
    this.strides = Int32Array.of(1, blocksX, blocksX * blocksY);
    this.filter = new OverlapFilter(corners, count);
    this.starts = new Int32Array(grid.blocks.length + 1);
    const spans = this.findSpans(count, Int32Array.from(grid.size));
    this.large = new Uint32Array(this.countSpans(spans));
    for (let slot = 1; slot < this.starts.length; slot++) this.starts[slot] += this.starts[slot - 1];
    this.small = new Uint32Array(this.starts[grid.blocks.length]);
    this.scatter(spans);
  }

  smallCount(slot: number): number {
    return this.starts[slot + 1] - this.starts[slot];
  }

  /** All the triangles near a block, given the large ones that are. */
  near(slot: number, large: Uint32Array): Uint32Array {
    const small = this.small.subarray(this.starts[slot], this.starts[slot + 1]);
    if (large.length === 0) return small;
    const both = new Uint32Array(small.length + large.length);
    both.set(small);
    both.set(large, small.length);
    return both;
  }

  /** Per triangle: its first slot, above a bit for each axis along which it reaches the next block too. */
  private findSpans(count: number, size: Int32Array): Int32Array {
    const { reach, strides } = this;
    const { boxes } = this.filter;
    const spans = new Int32Array(count);
    for (let triangle = 0; triangle < count; triangle++) {
      let span = 0;
      let sides = 0;
      for (let axis = 0; axis < 3; axis++) {
        const low = boxes[triangle * 6 + axis];
        const high = boxes[triangle * 6 + 3 + axis];
        const lastSample = size[axis] - 1;
        const first = Math.min(Math.max((low - reach + 1) | 0, 0), lastSample) >> BLOCK_SHIFT;
        const last = Math.min(Math.max((high + reach) | 0, 0), lastSample) >> BLOCK_SHIFT;
        span += ((first * strides[axis]) << 3) | ((last - first) << axis);
        // It may not reach a third block.
        sides += last - first > 1 ? Infinity : high - low;
      }
      spans[triangle] = sides > SMALL_SIDES ? IS_LARGE : span;
    }
    return spans;
  }

  /** Counts each block's triangles in `starts`, and returns how many are large. */
  private countSpans(spans: Int32Array): number {
    const { starts } = this;
    const offsets = this.octantOffsets();
    let largeCount = 0;
    for (let triangle = 0; triangle < spans.length; triangle++) {
      const span = spans[triangle];
      if (span === IS_LARGE) largeCount++;
      else
        for (let octant = span & 7; ; octant = (octant - 1) & span) {
          starts[(span >> 3) + offsets[octant]]++;
          if (octant === 0) break;
        }
    }
    return largeCount;
  }

  /** Fills the bins from the back, which turns the ends in `starts` into starts, and keeps the triangles in order. */
  private scatter(spans: Int32Array): void {
    const { starts, small, large } = this;
    const offsets = this.octantOffsets();
    let largeLeft = large.length;
    for (let triangle = spans.length - 1; triangle >= 0; triangle--) {
      const span = spans[triangle];
      if (span === IS_LARGE) large[--largeLeft] = triangle;
      else
        for (let octant = span & 7; ; octant = (octant - 1) & span) {
          small[--starts[(span >> 3) + offsets[octant]]] = triangle;
          if (octant === 0) break;
        }
    }
  }

  private octantOffsets(): Int32Array {
    const [x, y, z] = this.strides;
    return Int32Array.of(0, x, y, x + y, z, x + z, y + z, x + y + z);
  }
}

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
    const scattered = lists.reduce((sum, own) => sum + own.length, 0);
    for (const [octant, own] of lists.entries())
      yield* descend(childCube(cube, octant), own, (weight * own.length) / scattered);
  }

  yield* descend(rootCube(grid.size), bins.large, bins.large.length);
  for (let slot = 0; slot < isVisited.length; slot++) {
    if (!isVisited[slot] && bins.smallCount(slot) > 0) yield* visit(slot, NONE, 0);
  }
}
