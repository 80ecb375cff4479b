// Scans the block in STORED: whether it is uniform, its volume, and its edges that cross a hole.
import { BLOCK_BYTES_16, DISTANCE_SCALE, FOUND, NEXT_STORED, SATURATED, STORED, VECTOR_BYTES } from './layout';

/** If a facet crosses an edge, the distances at its ends differ by a voxel at most. The rest allows for rounding. */
const LARGEST_TRUE_STEP = DISTANCE_SCALE + DISTANCE_SCALE / 50;

/** Where a sample lies in a block that has 32 bits for each, in bytes. */
@inline
export function offset32(x: i32, y: i32, z: i32): i32 {
  return (x + (y << 4) + (z << 8)) << 2;
}

/** 1 if every sample is saturated air, -1 if every one is saturated solid, else 0. */
export function uniformSide(): i32 {
  const first = <i32>load<i16>(STORED);
  if (abs(first) !== SATURATED) return 0;
  for (let at = 0; at < BLOCK_BYTES_16; at += VECTOR_BYTES) {
    if (v128.any_true(v128.xor(v128.load(at, STORED), i16x8.splat(<i16>first)))) return 0;
  }
  return first > 0 ? 1 : -1;
}

/** The volume, where DISTANCE_SCALE is a voxel. A sample on the surface is half a voxel; half a voxel deep, a whole. */
export function solidUnits(): i32 {
  const half = i16x8.splat(<i16>(DISTANCE_SCALE / 2));
  const whole = i16x8.splat(<i16>DISTANCE_SCALE);
  let sums = i32x4.splat(0);
  for (let at = 0; at < BLOCK_BYTES_16; at += VECTOR_BYTES) {
    const shares = i16x8.min_s(i16x8.max_s(i16x8.sub_sat_s(half, v128.load(at, STORED)), i16x8.splat(0)), whole);
    sums = i32x4.add(sums, i32x4.dot_i16x8_s(shares, i16x8.splat(1)));
  }
  const pairs = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

/** Lists in FOUND the samples whose edge along `axis` changes sign with no facet across it, and returns how many. */
export function findUnexplainedEdges(axis: i32): i32 {
  const stride = 2 << (axis << 2);
  const lastLayer = 15 * stride;
  let count = 0;
  for (let at = 0; at < BLOCK_BYTES_16; at += VECTOR_BYTES) {
    const here = v128.load(at, STORED);
    let there = v128.load(at + stride, STORED);
    if (axis === 0) {
      if (at & VECTOR_BYTES) there = i16x8.replace_lane(there, 7, load<i16>(at - VECTOR_BYTES, NEXT_STORED));
    } else if ((at & lastLayer) === lastLayer) {
      there = v128.load(at - lastLayer, NEXT_STORED);
    }
    const step = i16x8.sub_sat_s(i16x8.max_s(here, there), i16x8.min_s(here, there));
    const isSteep = i16x8.gt_s(step, i16x8.splat(<i16>LARGEST_TRUE_STEP));
    for (let lanes = i16x8.bitmask(v128.and(v128.xor(here, there), isSteep)); lanes !== 0; lanes &= lanes - 1) {
      store<u16>(count++ << 1, (at >> 1) + ctz(lanes), FOUND);
    }
  }
  return count;
}
