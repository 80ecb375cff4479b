// Recomputes distances inside a filled hollow. Samples beside air still place the surface, so they
// stay, and the rest are solved from them by Godunov's upwind scheme for |gradient| = 1.

import type { Steps } from '../../../base/threads/steps.js';
import { BLOCK_SAMPLES, DISTANCE_SCALE, SATURATED } from '../../../volume/block.js';
import { type BlockGrid, isShared } from '../grid/block-grid.js';
import { distanceAt, IdQueue, indexOf, type Neighbours, SIDES, sampleId, slotOf } from '../grid/sample-ids.js';

const VISITS_PER_STEP = 5000;
/** The least change of a depth that is passed on to its neighbours, in stored units. */
const LEAST_GAIN = 16;

export function* restoreDepths(grid: BlockGrid, neighbours: Neighbours): Steps<void> {
  const solver = new DepthSolver(grid, neighbours);
  for (let slot = 0; slot < grid.blocks.length; slot++) {
    if (isShared(grid.blocks[slot])) continue;
    solver.resetInterior(slot);
    yield (0.5 * slot) / grid.blocks.length;
  }
  while (solver.advance(VISITS_PER_STEP)) yield 0.5;
}

class DepthSolver {
  /** Samples whose neighbours may have something to gain from them. */
  private readonly changed = new IdQueue();

  constructor(
    private readonly grid: BlockGrid,
    private readonly neighbours: Neighbours,
  ) {}

  resetInterior(slot: number): void {
    const block = this.grid.blocks[slot];
    for (let index = 0; index < BLOCK_SAMPLES; index++) {
      if (block[index] >= 0 || block[index] === -SATURATED) continue;
      if (this.isBesideAir(sampleId(slot, index))) this.changed.push(sampleId(slot, index));
      else block[index] = -SATURATED;
    }
  }

  /** Returns whether there is more to do. */
  advance(visits: number): boolean {
    const { grid, neighbours, changed } = this;
    for (let left = visits; left > 0 && !changed.isEmpty; left--) {
      const id = changed.shift();
      const own = distanceAt(grid, id);
      for (let side = 0; side < SIDES; side++) {
        const next = neighbours.ofSample(id, side);
        if (distanceAt(grid, next) < own) this.solve(next);
      }
    }
    return !changed.isEmpty;
  }

  private isBesideAir(id: number): boolean {
    for (let side = 0; side < SIDES; side++) {
      if (distanceAt(this.grid, this.neighbours.ofSample(id, side)) >= 0) return true;
    }
    return false;
  }

  private solve(id: number): void {
    const x = this.leastDepth(id, 0);
    const y = this.leastDepth(id, 1);
    const z = this.leastDepth(id, 2);
    const low = Math.min(x, y, z);
    if (low <= 0) return;
    const high = Math.max(x, y, z);
    const distance = -Math.round(upwindDepth(low, x + y + z - low - high, high));
    if (distance < distanceAt(this.grid, id) + LEAST_GAIN) return;
    this.grid.writable(slotOf(id))[indexOf(id)] = distance;
    this.changed.push(id);
  }

  /** The lesser depth of a sample's two neighbours along an axis. */
  private leastDepth(id: number, axis: number): number {
    const { grid, neighbours } = this;
    const before = distanceAt(grid, neighbours.ofSample(id, axis * 2));
    return -Math.max(before, distanceAt(grid, neighbours.ofSample(id, axis * 2 + 1)));
  }
}

/** Solves for a sample's depth, given the least neighbouring depth along each axis, in rising order. */
function upwindDepth(a: number, b: number, c: number): number {
  const step = DISTANCE_SCALE;
  if (a + step <= b) return a + step;
  const fromTwo = (a + b + Math.sqrt(2 * step * step - (b - a) * (b - a))) / 2;
  if (fromTwo <= c) return fromTwo;
  const spread = (b - a) * (b - a) + (c - a) * (c - a) + (c - b) * (c - b);
  return (a + b + c + Math.sqrt(3 * step * step - spread)) / 3;
}
