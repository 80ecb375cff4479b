// How many slots the GPU is given at once. A renderer's frame waits behind a batch, so each is kept short.
import { clamp } from '../../base/maths/vector.js';
import { MAX_SLOTS } from './mesher.js';

/** How long a batch may keep the GPU busy, in milliseconds. */
const BUDGET = 4;
const LEAST_SLOTS = 32;
/** A slow batch may only have waited behind a frame, so it counts for little. */
const SHRINKAGE = 0.97;

export class BatchSize {
  slots = LEAST_SLOTS;
  /** The quickest trip so far stands for the time that is not the GPU's: some milliseconds in a browser. */
  private latency = Infinity;

  /** Notes how long a batch took from its submission to its result, and adjusts the size. */
  record(slots: number, milliseconds: number): void {
    this.latency = Math.min(this.latency, milliseconds);
    const affordable = slots * Math.min(BUDGET / (milliseconds - this.latency), 2);
    const isSlow = affordable < slots;
    const next = Math.max(this.slots * (isSlow ? SHRINKAGE : 1), affordable);
    this.slots = clamp(Math.floor(next), LEAST_SLOTS, MAX_SLOTS);
  }
}
