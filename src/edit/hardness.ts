// Keeps a dig out of the materials that are too hard for it.
import type { Kernel } from '../kernels/kernel.js';
import { BLOCK_SAMPLES, sampleIndex } from '../storage/block.js';
import { grown, type Octree, type SampleBox, sampleCount } from '../storage/octree.js';

const SOFT = 1;
const HARD = 2;
const MARGIN = 2;
/** In voxels: the least distance of a sample from the wall of the hard material. */
const CLEARANCE = 0.2;

/** For each material, whether a dig of that power spares it. Null if it spares none. */
export function sparedBy(power: number | undefined, hardness: readonly number[]): boolean[] | null {
  const spared = hardness.map((each) => power !== undefined && each > power);
  return spared.includes(true) ? spared : null;
}

/** Zero for air, else SOFT or HARD: y fastest, then x, then z. */
function classify(kernel: Kernel, root: Octree, box: SampleBox, spared: readonly boolean[]): Uint8Array {
  kernel.findSigns(root, box);
  const points: number[] = [];
  const places: number[] = [];
  for (let z = box.minZ, row = 0, place = 0; z <= box.maxZ; z++) {
    for (let x = box.minX; x <= box.maxX; x++) {
      const signs = kernel.signRow(row++);
      for (let y = box.minY; y <= box.maxY; y++, place++) {
        if (((signs >> (y - box.minY)) & 1) === 0) continue;
        points.push(x, y, z);
        places.push(place);
      }
    }
  }
  const kinds = new Uint8Array(sampleCount(box));
  kernel.materialsAt(root, points).forEach((material, i) => {
    kinds[places[i]] = spared[material] ? HARD : SOFT;
  });
  return kinds;
}

/** Blurs by 1, 2, 1 on each axis, so that 64 is all around. The outer layer of the result means nothing. */
function blurred(values: Uint8Array, strides: readonly number[]): Uint8Array {
  return strides.reduce((last, by) => last.map((own, i) => last[i - by] + 2 * own + last[i + by]), values);
}

/**
 * By sample index in the block: the highest distance, in voxels, that the dig may leave. Null where nothing hard is
 * near. A material is known only at samples, so its wall is drawn through the blurred samples, which hides their steps.
 */
export function digCeilings(kernel: Kernel, root: Octree, box: SampleBox, spared: boolean[]): Float32Array | null {
  const padded = grown(box, MARGIN);
  const kinds = classify(kernel, root, padded, spared);
  if (!kinds.includes(HARD)) return null;
  const ceilings = new Float32Array(BLOCK_SAMPLES).fill(-Infinity);
  if (!kinds.includes(SOFT)) return ceilings;

  const strideX = padded.maxY - padded.minY + 1;
  const strideZ = strideX * (padded.maxX - padded.minX + 1);
  const strides = [1, strideX, strideZ];
  const [hard, soft] = [HARD, SOFT].map((kind) =>
    blurred(
      kinds.map((each) => Number(each === kind)),
      strides,
    ),
  );
  const hardNear = blurred(hard.map(Math.sign), strides);
  const touches = (at: number, kind: number): boolean =>
    strides.some((by) => kinds[at - by] === kind || kinds[at + by] === kind);
  const ceilingAt = (at: number): number => {
    if (soft[at] === 0) return hardNear[at] === 0 ? Infinity : -Infinity;
    if (hard[at] === 0) return Infinity;
    const wall = 1 - hard[at] / 32;
    if (kinds[at] === SOFT) return Math.max(wall, CLEARANCE);
    // Where hard ground already meets the air, it stays exactly as it is.
    if (kinds[at] === HARD) return touches(at, 0) ? -Infinity : Math.min(wall, -CLEARANCE);
    return touches(at, HARD) ? -Infinity : Infinity;
  };
  for (let z = box.minZ; z <= box.maxZ; z++) {
    for (let x = box.minX; x <= box.maxX; x++) {
      const row = (z - padded.minZ) * strideZ + (x - padded.minX) * strideX - padded.minY;
      for (let y = box.minY; y <= box.maxY; y++) ceilings[sampleIndex(x, y, z)] = ceilingAt(row + y);
    }
  }
  return ceilings;
}
