// Keeps a dig out of the materials that are too hard for it.
import type { Kernel } from '../../../kernels/kernel.js';
import { BLOCK_SAMPLES, BLOCK_SIDE, sampleIndex } from '../../../volume/block.js';
import { touches as isEdited, type Octree } from '../../../volume/octree.js';
import { grown, type SampleBox, sampleCount } from '../../../volume/sample-box.js';

const SOFT = 1;
const HARD = 2;
const MARGIN = 2;

/**
 * A material is known only at samples, so its wall is drawn through the blurred samples, which hides their steps. This
 * gives a sample's distance from that wall, in voxels, from the share of hard samples around it, blurred once and twice.
 */
export type Walls = (once: number, twice: number, isHard: boolean) => number;

/**
 * A blur shrinks what is convex, and a second blur shows by how much, so that is given back. What is too thin to survive
 * the blur is swollen. The factors are fitted so that the meshes of balls, veins and sheets enclose a voxel for each sample.
 */
export const TRUE_WALLS: Walls = (once, twice, isHard) => {
  const wall = 1 - 2 * once - 2.7 * (once - twice);
  if (isHard) return Math.min(wall, -0.35 - 1.6 * Math.max(0.43 - twice, 0));
  // Beside a flat wall `twice` is 5/16, and the wall must stay halfway between the samples.
  return Math.max(wall - 2 * Math.max(5 / 16 - twice, 0), 0.22);
};

/** The walls of edits from version 1 of the format. */
export const BLURRED_WALLS: Walls = (once, _twice, isHard) =>
  isHard ? Math.min(1 - 2 * once, -0.2) : Math.max(1 - 2 * once, 0.2);

/** The ceilings that keep every sample as it is. */
const UNDUG = new Float32Array(BLOCK_SAMPLES).fill(-Infinity);
const points = new Int32Array(3 * (BLOCK_SIDE + 2 * MARGIN) ** 3);

/** For each material, whether a dig of that power spares it. Null if it spares none. */
export function sparedBy(power: number | undefined, hardness: readonly number[]): boolean[] | null {
  const spared = hardness.map((each) => power !== undefined && each > power);
  return spared.includes(true) ? spared : null;
}

/** 1 if all the materials that shape a box's walls are spared, -1 if none is, and 0 if that takes a look at them. */
export function hardnessAround(kernel: Kernel, root: Octree, box: SampleBox, spared: readonly boolean[]): number {
  const padded = grown(box, MARGIN);
  if (isEdited(root, padded)) return 0;
  const [least, greatest] = kernel.hardnessRanks(padded);
  // The ranks only say which materials may be there, so they hold after the hardness has changed.
  const lacks = (isSpared: boolean): boolean =>
    kernel.image.ranks.every((rank, i) => rank < least || rank > greatest || spared[i] !== isSpared);
  return Number(lacks(false)) - Number(lacks(true));
}

/** Classifies a box's samples as zero for air, SOFT or HARD: y fastest, then x, then z. */
function classify(kernel: Kernel, root: Octree, box: SampleBox, spared: readonly boolean[]): Uint8Array {
  kernel.findSigns(root, box);
  const kinds = new Uint8Array(sampleCount(box));
  let length = 0;
  for (let z = box.minZ, row = 0, place = 0; z <= box.maxZ; z++) {
    for (let x = box.minX; x <= box.maxX; x++) {
      const signs = kernel.signRow(row++);
      for (let y = box.minY; y <= box.maxY; y++, place++) {
        if (((signs >> (y - box.minY)) & 1) === 0) continue;
        points[length++] = x;
        points[length++] = y;
        points[length++] = z;
        kinds[place] = SOFT;
      }
    }
  }
  const materials = kernel.materialsAt(root, points.subarray(0, length));
  for (let place = 0, i = 0; i < materials.length; place++) {
    if (kinds[place] && spared[materials[i++]]) kinds[place] = HARD;
  }
  return kinds;
}

/** Blurs by 1, 2, 1 on each axis, which multiplies by 64. The outer layer means nothing. */
function blurred(values: Uint16Array, strides: readonly number[]): Uint16Array {
  let last = values;
  for (const by of strides) {
    const next = new Uint16Array(values.length);
    for (let i = by; i < values.length - by; i++) next[i] = last[i - by] + 2 * last[i] + last[i + by];
    last = next;
  }
  return last;
}

function maskOf(kinds: Uint8Array, kind: number): Uint16Array {
  const mask = new Uint16Array(kinds.length);
  for (let i = 0; i < kinds.length; i++) mask[i] = kinds[i] === kind ? 1 : 0;
  return mask;
}

/**
 * The highest distance, in voxels, that a dig may leave at each sample of the block. Null where nothing hard is near.
 */
export function digCeilings(
  kernel: Kernel,
  root: Octree,
  box: SampleBox,
  spared: boolean[],
  walls = TRUE_WALLS,
): Float32Array | null {
  const padded = grown(box, MARGIN);
  const hardness = hardnessAround(kernel, root, box, spared);
  if (hardness !== 0) return hardness < 0 || kernel.findSigns(root, padded) > 0 ? null : UNDUG;
  const kinds = classify(kernel, root, padded, spared);
  if (!kinds.includes(HARD)) return null;
  if (!kinds.includes(SOFT)) return UNDUG;
  const ceilings = UNDUG.slice();

  const strideX = padded.maxY - padded.minY + 1;
  const strideZ = strideX * (padded.maxX - padded.minX + 1);
  const strides = [1, strideX, strideZ];
  const [hard, soft] = [HARD, SOFT].map((kind) => blurred(maskOf(kinds, kind), strides));
  const hardNear = blurred(hard, strides);
  const touches = (at: number, kind: number): boolean =>
    strides.some((by) => kinds[at - by] === kind || kinds[at + by] === kind);
  const ceilingAt = (at: number): number => {
    if (soft[at] === 0) return hardNear[at] === 0 ? Infinity : -Infinity;
    if (hard[at] === 0) return Infinity;
    const wall = walls(hard[at] / 64, hardNear[at] / 4096, kinds[at] === HARD);
    if (kinds[at] === SOFT) return wall;
    // Where hard ground already meets the air, it stays exactly as it is.
    if (kinds[at] === HARD) return touches(at, 0) ? -Infinity : wall;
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
