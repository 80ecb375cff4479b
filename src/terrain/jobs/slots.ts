import { BLOCK_SHIFT } from '../../volume/block.js';
import type { Slot } from '../lod/layout.js';

export const SLOT_WORDS = 5;

/** Flat, since posting objects one by one would cost more than meshing an empty slot. */
export function packSlots(slots: readonly Slot[]): Int32Array {
  const words = new Int32Array(slots.length * SLOT_WORDS);
  for (let i = 0, at = 0; i < slots.length; i++) {
    const { lod, x, y, z, seams } = slots[i];
    words[at++] = x << (BLOCK_SHIFT + lod);
    words[at++] = y << (BLOCK_SHIFT + lod);
    words[at++] = z << (BLOCK_SHIFT + lod);
    words[at++] = lod;
    words[at++] = seams;
  }
  return words;
}
