import type { Slot } from '../lod/layout.js';
import { BLOCK_SHIFT } from '../storage/block.js';

export const SLOT_WORDS = 5;

/** Flat, since posting objects one by one would cost more than meshing an empty slot. */
export function packSlots(slots: readonly Slot[]): Int32Array {
  const words = new Int32Array(slots.length * SLOT_WORDS);
  slots.forEach(({ lod, x, y, z, seams }, i) => {
    const shift = BLOCK_SHIFT + lod;
    words.set([x << shift, y << shift, z << shift, lod, seams], i * SLOT_WORDS);
  });
  return words;
}
