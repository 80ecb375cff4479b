// Packs a batch's slots and edits into the buffer `inputs`, as the kernels read them.

import { componentsOf } from '../../base/maths/vector.js';
import type { Kernel } from '../../kernels/kernel.js';
import { originOf } from '../../terrain/chunk.js';
import type { Slot } from '../../terrain/lod/slots.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import { SLOT_WORDS } from './layout.js';

export interface BatchInputs {
  readonly inputs: Uint32Array;
  readonly faceCount: number;
  readonly editRoot: number;
}

/** `writeEdits` appends the nodes of the edits to words that start at `first`, and returns the root. */
export function packInputs(
  slots: readonly Slot[],
  edited: ReadonlySet<Slot>,
  kernel: Kernel,
  writeEdits: (words: number[], first: number) => number,
): BatchInputs {
  const rest: number[] = [];
  slots.forEach(({ seams }, i) => {
    for (let face = 0; seams >> face; face++) if ((seams >> face) & 1) rest.push(6 * i + face);
  });
  const faceCount = rest.length;
  const editRoot = writeEdits(rest, slots.length * SLOT_WORDS);
  const inputs = new Uint32Array(slots.length * SLOT_WORDS + rest.length);
  inputs.set(rest, slots.length * SLOT_WORDS);
  slots.forEach((slot, i) => {
    inputs[i * SLOT_WORDS + 3] = slot.lod | (slot.seams << 4) | (Number(edited.has(slot)) << 10);
    const origin = componentsOf(originOf(kernel, slot));
    for (let axis = 0; axis < 3; axis++) {
      const voxel = (axis === 0 ? slot.x : axis === 1 ? slot.y : slot.z) * (BLOCK_SIDE << slot.lod);
      inputs[i * SLOT_WORDS + axis] = voxel;
      inputs[i * SLOT_WORDS + 4 + axis] = origin[axis] / kernel.image.positionStep;
    }
  });
  return { inputs, faceCount, editRoot };
}
