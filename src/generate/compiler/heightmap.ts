// A heightmap as the table that the kernels read: its padded heights, and a pyramid of their ranges.

import { KarstError } from '../../base/error.js';
import { MAX_HEIGHTMAP_SAMPLES_PER_VOXEL } from '../../base/limits.js';
import type { Pausing } from '../../base/threads/steps.js';
import {
  BLOCK_CELLS_SHIFT,
  HEIGHT_PADDING,
  LEVEL_BYTES,
  LEVEL_START,
  LEVEL_WIDTH,
  TABLE_DEPTH,
  TABLE_HEIGHTS,
  TABLE_LEVELS,
  TABLE_WIDTH,
} from '../../kernels/assembly/layout.js';
import type { HeightmapOptions } from '../field/heights.js';

const BLOCK_CELLS = 1 << BLOCK_CELLS_SHIFT;

interface PyramidLevel {
  /** Where the level's entries start, in floats from the start of the table. */
  readonly start: number;
  readonly width: number;
  readonly depth: number;
}

/** Samples to a voxel in fixed point: a word with 24 bits of fraction, then 32 bits more. */
export function samplesPerVoxel(spacing: number, voxelSize: number): [coarse: number, fine: number] {
  if (voxelSize / spacing > MAX_HEIGHTMAP_SAMPLES_PER_VOXEL) {
    const limit = `1/${MAX_HEIGHTMAP_SAMPLES_PER_VOXEL} of a voxel`;
    throw new KarstError('limit', `field.heightmap's spacing is ${spacing} m, under the limit of ${limit}.`);
  }
  const units = (voxelSize / spacing) * 2 ** 24;
  return [Math.floor(units), Math.floor((units - Math.floor(units)) * 2 ** 32)];
}

/** Carries a line of samples straight on past both ends, so that a ramp stays flat up to its edge. */
function extend(padded: Float32Array, first: number, count: number, stride: number): void {
  const last = first + (count - 1) * stride;
  const inwards = count > 1 ? stride : 0;
  padded[first - stride] = 2 * padded[first] - padded[first + inwards];
  padded[last + stride] = 2 * padded[last] - padded[last - inwards];
  padded[last + 2 * stride] = padded[last + stride];
}

function* pad(padded: Float32Array, { heights, width, depth }: HeightmapOptions): Pausing {
  const stride = width + HEIGHT_PADDING;
  for (let j = 0; j < depth; j++) {
    padded.set(heights.subarray(j * width, (j + 1) * width), (j + 1) * stride + 1);
    extend(padded, (j + 1) * stride + 1, width, 1);
    yield;
  }
  for (let i = 0; i < stride; i++) extend(padded, stride + i, depth, stride);
}

/** Writes the pyramid's entry for the block of cells that starts at the sample `corner`. */
function writeBlockRange(
  table: Float32Array,
  entry: number,
  corner: number,
  stride: number,
  cellsX: number,
  cellsZ: number,
) {
  let [low, high, stepX, stepZ] = [table[corner], table[corner], 0, 0];
  for (let j = -1; j <= cellsZ + 1; j++) {
    const isOwnRow = j >= 0 && j <= cellsZ;
    for (let i = -1, at = corner + j * stride - 1; i <= cellsX + 1; i++, at++) {
      const height = table[at];
      const alongX = i < 0 ? 0 : Math.abs(height - table[at - 1]);
      const alongZ = j < 0 ? 0 : Math.abs(height - table[at - stride]);
      if (alongX > stepX) stepX = alongX;
      if (alongZ > stepZ) stepZ = alongZ;
      if (!isOwnRow || i < 0 || i > cellsX) continue;
      if (height < low) low = height;
      if (height > high) high = height;
    }
  }
  // The curve overshoots by at most 1/8 of a step, and the pass along x can add a quarter to that along z.
  const overshoot = stepX * 0.126 + stepZ * 0.157;
  const rounding = overshoot > 0 ? Math.max(-low, high) * 1e-6 + 1e-37 : 0;
  table[entry] = overshoot + rounding - low;
  table[entry + 1] = overshoot + rounding + high;
  table[entry + 2] = stepX;
  table[entry + 3] = stepZ;
}

function* writeBlockRanges(table: Float32Array, base: PyramidLevel, { width, depth }: HeightmapOptions): Pausing {
  const stride = width + HEIGHT_PADDING;
  for (let z = 0, entry = base.start; z < depth; z += BLOCK_CELLS) {
    for (let x = 0; x < width; x += BLOCK_CELLS, entry += 4) {
      const corner = TABLE_HEIGHTS / 4 + (z + 1) * stride + x + 1;
      writeBlockRange(table, entry, corner, stride, Math.min(width - x, BLOCK_CELLS), Math.min(depth - z, BLOCK_CELLS));
    }
    yield;
  }
}

function* joinBlocks(table: Float32Array, fine: PyramidLevel, coarse: PyramidLevel): Pausing {
  table.fill(-Infinity, coarse.start, coarse.start + 4 * coarse.width * coarse.depth);
  for (let j = 0, from = fine.start; j < fine.depth; j++) {
    for (let i = 0; i < fine.width; i++) {
      const to = coarse.start + 4 * ((j >> 1) * coarse.width + (i >> 1));
      for (let part = 0; part < 4; part++) table[to + part] = Math.max(table[to + part], table[from++]);
    }
    yield;
  }
}

/** Builds the table. No height that it gives is larger in magnitude than `reach`. */
export function* heightTable(map: HeightmapOptions): Pausing<{ bytes: Uint8Array; reach: number }> {
  const levels: PyramidLevel[] = [];
  let end = (TABLE_HEIGHTS / 4 + (map.width + HEIGHT_PADDING) * (map.depth + HEIGHT_PADDING) + 3) & ~3;
  for (let cells = BLOCK_CELLS, count = 0; count !== 1; cells *= 2) {
    const [width, depth] = [Math.ceil(map.width / cells), Math.ceil(map.depth / cells)];
    levels.push({ start: end, width, depth });
    count = width * depth;
    end += 4 * count;
  }
  const table = new Float32Array(end);
  const words = new Int32Array(table.buffer);
  words[TABLE_WIDTH / 4] = map.width;
  words[TABLE_DEPTH / 4] = map.depth;
  for (const [i, { start, width }] of levels.entries()) {
    const level = TABLE_LEVELS + i * LEVEL_BYTES;
    words[(level + LEVEL_START) / 4] = start * 4;
    words[(level + LEVEL_WIDTH) / 4] = width;
  }
  yield* pad(table.subarray(TABLE_HEIGHTS / 4), map);
  yield* writeBlockRanges(table, levels[0], map);
  for (let i = 1; i < levels.length; i++) yield* joinBlocks(table, levels[i - 1], levels[i]);
  return { bytes: new Uint8Array(table.buffer), reach: Math.max(table[end - 4], table[end - 3]) };
}
