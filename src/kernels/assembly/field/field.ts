// Three questions about the field at POINTS: its value, its sign, and its range over a box.

import {
  ARRAY_BYTES,
  BOX_PROGRAM,
  COLUMN_OF,
  DENSITY_PROGRAM,
  HAS_NEGATIVE_ZERO,
  HIGHS,
  LOWS,
  MATERIAL_PROGRAM,
  MAX_PASSES,
  MAX_POINTS,
  PARTIAL_SUM_COUNT,
  PARTIAL_SUMS,
  PROBE_OFFSETS,
  SIGN_PROGRAMS,
  SIMD_BYTES,
  STACK_PROGRAM,
  TILE_POINTS,
} from '../layout';
import { POINTS, POINTS_Y, POINTS_Z, setPoint, skipping } from '../shared';
import { findColumns, hasColumns } from './columns';
import { noiseShare, run, setHalfExtent } from './program';
import { cover, focus, scope, unfocus } from './scope';

/** One byte for each point that `classify` took: 1 if it is solid. */
export const SOLID = memory.data(MAX_POINTS + 16, 16);
/** For each point still in doubt, its place in the list that `classify` took. */
const PLACES = memory.data(ARRAY_BYTES, 16);
const SOLID_PLACES = memory.data(ARRAY_BYTES + 16, 16);
/** For each four points, a bit for each one still in doubt. */
const DOUBTS = memory.data(MAX_POINTS / 4, 16);
/** For each set of four bits, the swizzle that moves those lanes to the front. */
const PACKINGS = memory.data(16 * 16, 16);

/** Bounds cost over twice the arithmetic of values, so passes pay only where noise is this much of the density's cost. */
const LEAST_NOISE_SHARE: f32 = 0.7;

let solidCount = 0;
/** Right after `classify`, this many of the first POINTS went through every pass, and have their values in LOWS. */
export let exactCount = 0;

export function forgetExact(): void {
  exactCount = 0;
}

export function buildPackings(): void {
  // The other lanes become zero, which is safe as an offset.
  memory.fill(PACKINGS, 0x80, 16 * 16);
  for (let bits = 0; bits < 16; bits++) {
    let place = bits << 4;
    for (let lane = 0; lane < 4; lane++) {
      if (!((bits >> lane) & 1)) continue;
      store<u32>(place, 0x03020100 + lane * 0x04040404, PACKINGS);
      place += 4;
    }
  }
}

function prepare(count: i32): void {
  cover(count, i32x4.splat(0));
  findColumns(0, count);
}

function hasZero(first: i32, count: i32): bool {
  let zeros = i32x4.splat(0);
  for (let i = first; i < first + count; i += 4)
    zeros = v128.or(zeros, f32x4.eq(v128.load(i << 2, LOWS), f32x4.splat(0)));
  return v128.any_true(zeros);
}

/** Writes the density at each point into LOWS. */
export function evaluateDensity(count: i32): void {
  evaluate(load<usize>(DENSITY_PROGRAM), count);
}

/** Runs the density's program, or the joint one. */
export function evaluate(program: usize, count: i32): void {
  prepare(count);
  run(program, scope, POINTS, count, 0);
  if (!load<i32>(HAS_NEGATIVE_ZERO)) return;
  // The sign of a zero may depend on what was pruned.
  for (let first = 0; first < count; first += TILE_POINTS) {
    const length = min(count - first, TILE_POINTS);
    if (!hasZero(first, length)) continue;
    unfocus();
    findColumns(first << 2, length);
    run(load<usize>(DENSITY_PROGRAM), scope, POINTS + (first << 2), length, first << 2);
  }
}

/** Writes the material at each point into LOWS. The world must have a material program. */
export function evaluateMaterial(count: i32): void {
  prepare(count);
  run(load<usize>(MATERIAL_PROGRAM), scope, POINTS, count, 0);
}

/** Runs a program that reads no columns, at a voxel and an offset from it in metres. */
export function probe(program: usize, x: i32, y: i32, z: i32, offsetX: f32, offsetY: f32, offsetZ: f32): f32 {
  // All four lanes are alike, so that a search ends as soon as the first lane's does.
  for (let lane = 0; lane < 4; lane++) setPoint(lane, x, y, z);
  v128.store(PROBE_OFFSETS, f32x4.splat(offsetX));
  v128.store(PROBE_OFFSETS + SIMD_BYTES, f32x4.splat(offsetY));
  v128.store(PROBE_OFFSETS + 2 * SIMD_BYTES, f32x4.splat(offsetZ));
  run(program, 0, POINTS, 1, 0);
  return load<f32>(LOWS);
}

/** Bounds the density over a box around each point, into LOWS and HIGHS. */
export function bound(count: i32, halfX: i32, halfY: i32, halfZ: i32): void {
  cover(count, i32x4(halfX, halfY, halfZ, 0));
  boundInScope(count, halfX, halfY, halfZ);
}

/** As `bound`, for only so much of each box as lies in the present scope. */
export function boundInScope(count: i32, halfX: i32, halfY: i32, halfZ: i32): void {
  const stacked = (halfX | halfZ) === 0;
  if (stacked) findColumns(0, count);
  setHalfExtent(halfX, halfY, halfZ);
  run(load<usize>(stacked ? STACK_PROGRAM : BOX_PROGRAM), scope, POINTS, count, 0);
}

/** What the last `bound` found for a point: -1 if its box is all solid, 1 if it is all air, else 0. */
export function boundSide(index: i32): i32 {
  return i32(load<f32>(index << 2, LOWS) >= 0) - i32(load<f32>(index << 2, HIGHS) < 0);
}

/** The side of the box between two corners, both included, as far as one bound can tell. */
export function sideOfBox(minX: i32, minY: i32, minZ: i32, maxX: i32, maxY: i32, maxZ: i32): i32 {
  if (!skipping) return 0;
  const halfX = (maxX - minX + 1) >> 1;
  const halfY = (maxY - minY + 1) >> 1;
  const halfZ = (maxZ - minZ + 1) >> 1;
  // Most boxes end here, so they share a scope with their neighbours rather than pay for their own.
  focus(i32x4(minX, minY, minZ, 0), i32x4(maxX, maxY, maxZ, 0), 2);
  setPoint(0, minX + halfX, minY + halfY, minZ + halfZ);
  boundInScope(1, halfX, halfY, halfZ);
  return boundSide(0);
}

/** Appends the lanes that have a bit to a list, and returns its new end. */
function append(end: usize, lanes: v128, bits: i32): usize {
  v128.store(end, i8x16.swizzle(lanes, v128.load(bits << 4, PACKINGS)));
  return end + (popcnt(bits) << 2);
}

/** Lists the points that are now sure to be solid, keeps the PLACES of those in doubt, and returns their count. */
function partitionPoints(count: i32): i32 {
  const zero = f32x4.splat(0);
  let solidsEnd = SOLID_PLACES + (solidCount << 2);
  let doubtsEnd = PLACES;
  for (let i = 0; i < count; i += 4) {
    const lanes = count - i < 4 ? (1 << (count - i)) - 1 : 15;
    const highs = v128.load(i << 2, HIGHS);
    const doubts = i32x4.bitmask(v128.and(f32x4.lt(v128.load(i << 2, LOWS), zero), f32x4.ge(highs, zero))) & lanes;
    const places = v128.load(i << 2, PLACES);
    store<u8>(i >> 2, doubts, DOUBTS);
    doubtsEnd = inline.always(append(doubtsEnd, places, doubts));
    solidsEnd = inline.always(append(solidsEnd, places, i32x4.bitmask(f32x4.lt(highs, zero)) & lanes));
  }
  solidCount = <i32>((solidsEnd - SOLID_PLACES) >> 2);
  return <i32>((doubtsEnd - PLACES) >> 2);
}

function keepDoubtfulPoints(count: i32): void {
  for (let i = 0, kept: usize = 0; i < count; i += 4) {
    const bits = <i32>load<u8>(i >> 2, DOUBTS);
    const packing = v128.load(bits << 4, PACKINGS);
    v128.store(kept, i8x16.swizzle(v128.load(i << 2, POINTS), packing), POINTS);
    v128.store(kept, i8x16.swizzle(v128.load(i << 2, POINTS_Y), packing), POINTS_Y);
    v128.store(kept, i8x16.swizzle(v128.load(i << 2, POINTS_Z), packing), POINTS_Z);
    kept += popcnt(bits) << 2;
  }
}

function keepDoubts(array: usize, count: i32): void {
  for (let i = 0, end = array; i < count; i += 4) {
    end = inline.always(append(end, v128.load(array + (i << 2)), <i32>load<u8>(i >> 2, DOUBTS)));
  }
}

/** Fills SOLID, and scrambles POINTS. Each pass adds octaves, to only the points whose sign is still in doubt. */
export function classify(count: i32): void {
  prepare(count);
  if (!skipping || noiseShare(load<usize>(DENSITY_PROGRAM), scope) < LEAST_NOISE_SHARE) {
    run(load<usize>(DENSITY_PROGRAM), scope, POINTS, count, 0);
    exactCount = count;
    for (let i = 0; i < count; i += 4) {
      const solids = i32x4.bitmask(f32x4.lt(v128.load(i << 2, LOWS), f32x4.splat(0)));
      // The product spreads four bits over four bytes.
      store<u32>(i, (solids * 0x204081) & 0x01010101, SOLID);
    }
    return;
  }
  for (let i = 0; i < count; i += 4) v128.store(i << 2, i32x4.add(i32x4.splat(i), i32x4(0, 1, 2, 3)), PLACES);
  solidCount = 0;
  // The last pass is exact, so it leaves no doubt.
  for (let pass = 0, left = count; left > 0; pass++) {
    run(load<usize>(pass << 2, SIGN_PROGRAMS), scope, POINTS, left, 0);
    const isLast = pass === MAX_PASSES - 1 || load<usize>((pass + 1) << 2, SIGN_PROGRAMS) === 0;
    exactCount = isLast ? left : 0;
    const doubts = partitionPoints(left);
    if (doubts > 0 && doubts < left) {
      keepDoubtfulPoints(left);
      if (hasColumns()) keepDoubts(COLUMN_OF, left);
      const sums = load<usize>(PARTIAL_SUMS);
      for (let i = load<i32>(PARTIAL_SUM_COUNT) - 1; i >= 0; i--) keepDoubts(sums + i * ARRAY_BYTES, left);
    }
    left = doubts;
  }
  memory.fill(SOLID, 0, count);
  for (let i = 0, end = solidCount << 2; i < end; i += 4) store<u8>(load<i32>(i, SOLID_PLACES), 1, SOLID);
}
