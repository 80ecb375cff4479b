// One octave of Worley noise on a tile of points, four at a time. Each cell of a cubic lattice holds one random point.
import {
  CELL_DISTANCE,
  CELL_EDGE,
  CELL_ID,
  OCTAVE_HASH_KEY,
  OCTAVE_OFFSET_U,
  OCTAVE_SCALE,
  REGISTER_BYTES,
} from '../layout';
import { FRACTIONS, WHOLES } from './tile';

/** For each axis: the cell that a point is in, and how far through it, in 24 bits. */
const CELLS = memory.data(REGISTER_BYTES * 3, 16);
const WITHIN = memory.data(REGISTER_BYTES * 3, 16);
/** After CELL_ID: how much further the second nearest point is than the nearest. */
export const CLEARANCES = memory.data(REGISTER_BYTES, 16);

/** Two points always lie within √3, so no cell three steps away can hold one of the nearest two. */
const STEP_COUNT = 5;
/** The steps to the cells that are searched, nearest first. A positive step is towards the nearer wall. */
const STEPS = memory.data<i32>([0, 1, -1, 2, -2]);
/** A slab is the cells at one step along one axis: their coordinate, the way to their low wall, and the gap squared. */
const SLAB_BYTES = 48;
const SLAB_TO_WALL = 16;
const SLAB_GAP = 32;
const AXIS_BYTES = STEP_COUNT * SLAB_BYTES;
const SLABS = memory.data(3 * AXIS_BYTES, 16);

const UNIT = <f32>(1.0 / 16777216.0);

/** Finds each point's cell. The arithmetic has 64 bits, so that the lattice never repeats. */
function placeInCells(octave: usize, bytes: usize, warped: bool): void {
  const scale = load<u32>(octave, OCTAVE_SCALE);
  for (let axis: usize = 0; axis < 3; axis++) {
    const offset = <i64>load<u32>(octave + (axis << 2), OCTAVE_OFFSET_U);
    for (let lane = axis * REGISTER_BYTES, end = lane + bytes; lane < end; lane += 4) {
      let place = <i64>load<i32>(lane, WHOLES) * <i64>scale + offset;
      if (warped) place += <i64>(load<f32>(lane, FRACTIONS) * <f32>scale);
      store<i32>(lane, <i32>(place >> 24), CELLS);
      store<i32>(lane, <i32>place & 0xffffff, WITHIN);
    }
  }
}

function listSlabs(lane: usize): void {
  let slab = SLABS;
  for (let own = lane; own < <usize>REGISTER_BYTES * 3; own += REGISTER_BYTES) {
    const within = f32x4.mul(f32x4.convert_i32x4_s(v128.load(own, WITHIN)), f32x4.splat(UNIT));
    const backwards = f32x4.lt(within, f32x4.splat(0.5));
    for (let i = 0; i < STEP_COUNT; i++, slab += SLAB_BYTES) {
      const step = i32x4.sub(v128.xor(v128.load32_splat(i << 2, STEPS), backwards), backwards);
      const toWall = f32x4.sub(f32x4.convert_i32x4_s(step), within);
      const gap = f32x4.pmax(f32x4.pmax(toWall, f32x4.sub(f32x4.splat(-1), toWall)), f32x4.splat(0));
      v128.store(slab, i32x4.add(v128.load(own, CELLS), step));
      v128.store(slab, toWall, SLAB_TO_WALL);
      v128.store(slab, f32x4.mul(gap, gap), SLAB_GAP);
    }
  }
}

/** Chris Wellons's lowbias32. */
function scramble(word: v128): v128 {
  const once = i32x4.mul(v128.xor(word, i32x4.shr_u(word, 16)), i32x4.splat(0x7feb352d));
  const twice = i32x4.mul(v128.xor(once, i32x4.shr_u(once, 15)), i32x4.splat(0x846ca68b));
  return v128.xor(twice, i32x4.shr_u(twice, 16));
}

/** The square of the way to a cell's point along one axis. The low ten bits place it. */
function squareAlong(slab: usize, bits: v128): v128 {
  const inCell = f32x4.mul(f32x4.convert_i32x4_s(v128.and(bits, i32x4.splat(1023))), f32x4.splat(1.0 / 1024));
  const way = f32x4.add(v128.load(slab, SLAB_TO_WALL), inCell);
  return f32x4.mul(way, way);
}

function isInReach(squaredGap: v128, limit: v128): bool {
  return v128.any_true(f32x4.le(squaredGap, limit));
}

/**
 * A cell is passed over only if its nearest corner is too far for all four lanes. That distance is rounded as a point's
 * is, so no lane's result depends on the others.
 */
function search(target: usize, lane: usize, key: v128, basis: i32): void {
  const one = f32x4.splat(1);
  let nearest = f32x4.splat(4);
  let second = nearest;
  let limit = nearest;
  let owner = i32x4.splat(0);
  for (let x = SLABS; x < SLABS + AXIS_BYTES; x += SLAB_BYTES) {
    if (!inline.always(isInReach(v128.load(x, SLAB_GAP), limit))) break;
    const hashX = inline.always(scramble(i32x4.add(key, v128.load(x))));
    for (let y = SLABS + AXIS_BYTES; y < SLABS + 2 * AXIS_BYTES; y += SLAB_BYTES) {
      const gap = f32x4.add(v128.load(x, SLAB_GAP), v128.load(y, SLAB_GAP));
      if (!inline.always(isInReach(gap, limit))) break;
      const hashY = inline.always(scramble(i32x4.add(hashX, v128.load(y))));
      for (let z = SLABS + 2 * AXIS_BYTES; z < SLABS + 3 * AXIS_BYTES; z += SLAB_BYTES) {
        if (!inline.always(isInReach(f32x4.add(gap, v128.load(z, SLAB_GAP)), limit))) break;
        const hash = inline.always(scramble(i32x4.add(hashY, v128.load(z))));
        const flat = f32x4.add(
          inline.always(squareAlong(x, hash)),
          inline.always(squareAlong(y, i32x4.shr_u(hash, 10))),
        );
        const squared = f32x4.add(flat, inline.always(squareAlong(z, i32x4.shr_u(hash, 20))));
        if (basis === CELL_ID) {
          // A tie goes to the lower hash, so the order of the search does not matter.
          const winsTie = v128.and(f32x4.eq(squared, nearest), i32x4.lt_u(hash, owner));
          owner = v128.bitselect(hash, owner, v128.or(f32x4.lt(squared, nearest), winsTie));
        }
        second = f32x4.pmin(second, f32x4.pmax(nearest, squared));
        nearest = f32x4.pmin(nearest, squared);
        limit = basis === CELL_DISTANCE ? nearest : second;
      }
    }
  }
  const clearance = f32x4.sub(f32x4.sqrt(second), f32x4.sqrt(nearest));
  if (basis === CELL_ID) {
    const id = i32x4.shr_u(inline.always(scramble(owner)), 8);
    v128.store(target + lane, f32x4.mul(f32x4.convert_i32x4_s(id), f32x4.splat(UNIT)));
    v128.store(lane, clearance, CLEARANCES);
  } else {
    v128.store(target + lane, f32x4.pmin(basis === CELL_EDGE ? clearance : f32x4.sqrt(nearest), one));
  }
}

/** Writes values from 0 to 1. */
export function cellular(target: usize, bytes: usize, octave: usize, basis: i32, warped: bool): void {
  placeInCells(octave, bytes, warped);
  for (let lane: usize = 0; lane < bytes; lane += 16) {
    listSlabs(lane);
    search(target, lane, v128.load32_splat(octave, OCTAVE_HASH_KEY), basis);
  }
}
