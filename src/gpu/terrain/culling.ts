// Tells, on the calling thread, which slots are surely empty. Most are, and a bound costs far less than their samples.
import { HIGHS, LOWS, MAX_POINTS } from '../../kernels/assembly/layout.js';
import type { Kernel } from '../../kernels/kernel.js';
import type { Slot } from '../../terrain/lod/slots.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import { type Octree, touches } from '../../volume/octree.js';
import { cubeBox } from '../../volume/sample-box.js';

/**
 * The bounds hold for the CPU's values. The GPU's differ in their last bits, so a bound must clear zero by this share.
 */
const MARGIN = 1e-4;

export function readsEdits({ lod, x, y, z }: Slot, edits: Octree): boolean {
  const side = BLOCK_SIDE << lod;
  return edits !== null && touches(edits, cubeBox(x * side, y * side, z * side, side + 1, 1));
}

/** For each slot, 1 if it may have a surface. */
export function mayHaveSurface({ exports }: Kernel, slots: readonly Slot[], edits: Octree): Uint8Array {
  const points = new Int32Array(exports.memory.buffer, exports.POINTS.value, 3 * MAX_POINTS);
  const [lows, highs] = [LOWS, HIGHS].map((address) => new Float32Array(exports.memory.buffer, address, MAX_POINTS));
  const result = new Uint8Array(slots.length);
  for (let first = 0, count = 0; first < slots.length; first += count) {
    const { lod } = slots[first];
    const half = (BLOCK_SIDE / 2) << lod;
    for (count = 0; count < MAX_POINTS && slots[first + count]?.lod === lod; count++) {
      const { x, y, z } = slots[first + count];
      points[count] = (2 * x + 1) * half;
      points[MAX_POINTS + count] = (2 * y + 1) * half;
      points[2 * MAX_POINTS + count] = (2 * z + 1) * half;
    }
    // A voxel more, for a step in the field that the GPU rounds to the other side of a face.
    exports.bound(count, half + 1, half + 1, half + 1);
    for (let i = 0; i < count; i++) {
      const isClear = lows[i] > MARGIN * highs[i] || highs[i] < MARGIN * lows[i];
      result[first + i] = Number(!isClear || readsEdits(slots[first + i], edits));
    }
  }
  return result;
}
