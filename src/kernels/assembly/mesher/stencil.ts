// The twelve LOD 0 samples that decide a vertex: its edge's two ends, and the five other neighbours of each.
// They depend on the edge alone, so every chunk of every LOD gives one crossing the same position and normal.
//
// Sample 6e + n belongs to end e. n is 0 for the end itself, 1 for the sample beyond it, 2 and 3 for those behind and
// ahead on the next axis, and 4 and 5 on the axis after. LOWS holds one run of values for each sample.
import { evaluate } from '../field/field';
import { readDistances } from '../host';
import { ARRAY_BYTES, BAND, DISTANCE_SCALE, LOWS, UNTOUCHED } from '../layout';
import { edited, nextAxis, POINTS, STORED, setPoint, Y_OFFSET, Z_OFFSET } from '../shared';
import { GRID, GRID_STRIDES, gridOffset } from './grid';
import { axisOf, EDGES } from './mesh';
import { WINDOW } from './window';

/** Vertices in one batch. */
export const BATCH = 512;
/** For each vertex of the batch: 32 set bits if an edit wrote an end of its edge. */
export const EDITED_ENDS = memory.data(BATCH * 4, 16);

/** The length of a run: the batch's count, rounded up to whole vectors. */
let runLength = 0;

export function sampleAddress(sample: i32, index: i32): usize {
  return LOWS + ((sample * runLength + index) << 2);
}

export function fourSamples(sample: i32, index: i32): v128 {
  return v128.load(sampleAddress(sample, index));
}

export function movePoint(point: i32, axis: i32, by: i32): void {
  const coordinate = axis * ARRAY_BYTES + (point << 2);
  store<i32>(coordinate, load<i32>(coordinate, POINTS) + by, POINTS);
}

export function listEdgeStart(point: i32, edge: i32): void {
  setPoint(
    point,
    load<i32>(edge << 4, EDGES),
    load<i32>(edge << 4, EDGES + Y_OFFSET),
    load<i32>(edge << 4, EDGES + Z_OFFSET),
  );
}

/** Lists one sample of an edge's stencil. */
export function listStencilSample(point: i32, edge: i32, sample: i32): void {
  const axis = axisOf(edge);
  const end = i32(sample >= 6);
  const n = sample - end * 6;
  listEdgeStart(point, edge);
  movePoint(point, axis, n === 1 ? end * 3 - 1 : end);
  if (n >= 2) movePoint(point, n < 4 ? nextAxis(axis) : nextAxis(nextAxis(axis)), (n & 1) * 2 - 1);
}

function listStencils(first: i32, count: i32): void {
  for (let i = 0; i < runLength; i++) inline.always(listEdgeStart(i, first + min(i, count - 1)));
  for (let axis = 0; axis < 3; axis++) {
    const coordinates = POINTS + axis * ARRAY_BYTES;
    const stride = runLength << 2;
    for (let i = 0; i < runLength; i += 4) {
      const axes = i32x4(axisOf(first + i), axisOf(first + i + 1), axisOf(first + i + 2), axisOf(first + i + 3));
      // Each is -1 in the lanes where this coordinate is the edge's own axis, its next, or the one after.
      const own = i32x4.eq(axes, i32x4.splat(axis));
      const next = i32x4.eq(axes, i32x4.splat(nextAxis(nextAxis(axis))));
      const after = i32x4.eq(axes, i32x4.splat(nextAxis(axis)));
      let out = coordinates + (i << 2);
      let at = v128.load(out);
      for (let end = 0; end < 2; end++, out += stride * 6, at = i32x4.sub(at, own)) {
        v128.store(out, at);
        v128.store(out + stride, end ? i32x4.sub(at, own) : i32x4.add(at, own));
        v128.store(out + stride * 2, i32x4.add(at, next));
        v128.store(out + stride * 3, i32x4.sub(at, next));
        v128.store(out + stride * 4, i32x4.add(at, after));
        v128.store(out + stride * 5, i32x4.sub(at, after));
      }
    }
  }
}

function gatherEnd<T>(out: usize, stride: i32, at: usize, outward: i32, next: i32, after: i32): void {
  store<T>(out, load<T>(at));
  store<T>(out + stride, load<T>(at + outward));
  store<T>(out + stride * 2, load<T>(at - next));
  store<T>(out + stride * 3, load<T>(at + next));
  store<T>(out + stride * 4, load<T>(at - after));
  store<T>(out + stride * 5, load<T>(at + after));
}

/** Copies the stencils from the grid's floats, or from the window's stored distances. */
function gather<T>(target: usize, source: usize, first: i32, count: i32): void {
  const narrowing = 2 - <i32>alignof<T>();
  const stride = runLength * <i32>sizeof<T>();
  for (let i = 0, out = target; i < count; i++, out += sizeof<T>()) {
    const axis = axisOf(first + i) << 2;
    const own = load<i32>(axis, GRID_STRIDES) >> narrowing;
    const next = load<i32>(axis, GRID_STRIDES + 4) >> narrowing;
    const after = load<i32>(axis, GRID_STRIDES + 8) >> narrowing;
    const start = source + (inline.always(gridOffset(first + i)) >> narrowing);
    inline.always(gatherEnd<T>(out, stride, start, -own, next, after));
    inline.always(gatherEnd<T>(out + stride * 6, stride, start + own, own, next, after));
  }
}

/** How much the field changes in a voxel at one end. terrain/edit/apply/field-distances.ts measures it the same way. */
function steepness(end: i32, index: i32): v128 {
  const own = fourSamples(end * 6, index);
  let squared = f32x4.splat(0);
  let oneSided = f32x4.splat(1e-30);
  for (let n = 0; n < 6; n += 2) {
    const behind = fourSamples(n === 0 ? 6 - end * 6 : end * 6 + n, index);
    const ahead = fourSamples(end * 6 + n + 1, index);
    const across = f32x4.sub(ahead, behind);
    squared = f32x4.add(squared, f32x4.mul(across, across));
    oneSided = f32x4.max(oneSided, f32x4.max(f32x4.abs(f32x4.sub(ahead, own)), f32x4.abs(f32x4.sub(behind, own))));
  }
  return f32x4.max(f32x4.mul(f32x4.sqrt(squared), f32x4.splat(0.5)), oneSided);
}

function fourStored(sample: i32, index: i32): v128 {
  return v128.load16x4_s((sample * runLength + index) << 1, STORED);
}

function isStored(sample: i32, index: i32): v128 {
  return i32x4.ne(fourStored(sample, index), i32x4.splat(UNTOUCHED));
}

/** Brings four stencils to one unit each. Where no end is edited that is the field's, so that the crossing stays put. */
function overlay(index: i32): void {
  const endEdited = v128.or(isStored(0, index), isStored(6, index));
  v128.store(index << 2, endEdited, EDITED_ENDS);
  const startSteepness = steepness(0, index);
  const endSteepness = steepness(1, index);
  for (let sample = 0; sample < 12; sample++) {
    const perVoxel = sample < 6 ? startSteepness : endSteepness;
    const voxels = f32x4.mul(f32x4.convert_i32x4_s(fourStored(sample, index)), f32x4.splat(1 / <f32>DISTANCE_SCALE));
    const stored = v128.bitselect(voxels, f32x4.mul(voxels, perVoxel), endEdited);
    const own = fourSamples(sample, index);
    const scaled = f32x4.min(f32x4.max(f32x4.div(own, perVoxel), f32x4.splat(<f32>-BAND)), f32x4.splat(<f32>BAND));
    const untouched = v128.bitselect(scaled, own, endEdited);
    v128.store(sampleAddress(sample, index), v128.bitselect(stored, untouched, isStored(sample, index)));
  }
}

/**
 * Fills LOWS with the batch's stencils. With `fromGrid` and edits, the window must be the one that `openGridWindow`
 * opens. Without it, `program` computes them.
 */
export function sampleStencils(first: i32, count: i32, fromGrid: bool, program: usize): void {
  runLength = (count + 3) & ~3;
  if (fromGrid) gather<f32>(LOWS, GRID, first, count);
  else {
    listStencils(first, count);
    evaluate(program, runLength * 12);
  }
  memory.fill(EDITED_ENDS, 0, count << 2);
  if (!edited) return;
  if (fromGrid) gather<i16>(STORED, WINDOW, first, count);
  else readDistances(runLength * 12);
  for (let index = 0; index < count; index += 4) {
    let sample = 0;
    while (sample < 12 && !v128.any_true(isStored(sample, index))) sample++;
    if (sample < 12) overlay(index);
  }
}
