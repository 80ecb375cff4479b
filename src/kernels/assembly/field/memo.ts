// The field's signs and values at LOD 0, kept for the blocks last asked about. An edit reads them three times, to
// sculpt, to measure its yield and to mesh, and the next edit is usually beside it.

import { ARRAY_BYTES, LOWS } from '../layout';
import { POINTS, POINTS_Y, POINTS_Z, setPoint } from '../shared';
import { evaluateDensity } from './field';

/**
 * How many blocks the memo holds. A block's coordinates choose its place, so 128 × 64 × 128 samples fit. Rows run along
 * y.
 */
const PLACES = 8 * 4 * 8;
const ROWS = 16 * 16;
const KEYS = memory.data(PLACES * 16, 16);
/** For each row, 16 bits each: the samples whose sign is known, those known to be solid, and those with a value. */
const BITS = memory.data(PLACES * ROWS * 8, 16);
const SOLID_BITS = BITS + 2;
const VALUE_BITS = BITS + 4;
const ROW_BYTES = 16 * 4;
const VALUES = memory.data(PLACES * ROWS * ROW_BYTES + 16, 16);
/** For each sample that `recallRow` lacked, the address for its value. */
const TARGETS = memory.data(ARRAY_BYTES, 16);
const BOX = memory.data(ARRAY_BYTES + 16, 16);

/** Whether the memo is in use. Only the thread that edits uses it: elsewhere it would cost memory and save nothing. */
export let remembering = false;
/** The bits of the samples that the last `recallSigns` knew to be solid. */
export let recalledSolid: u64 = 0;
let missing = 0;

export function remember(): void {
  remembering = true;
}

function evict(place: i32, key: v128): void {
  v128.store(place << 4, key, KEYS);
  memory.fill(BITS + place * ROWS * 8, 0, ROWS * 8);
}

function rowOf(x: i32, y: i32, z: i32): i32 {
  const place = ((x >> 4) & 7) | (((z >> 4) & 7) << 3) | (((y >> 4) & 3) << 6);
  const key = i32x4.shr_s(i32x4(x, y, z, 0), 4);
  if (v128.any_true(v128.xor(v128.load(place << 4, KEYS), key))) evict(place, key);
  return place * ROWS + (((z & 15) << 4) | (x & 15));
}

function addBits(address: usize, bits: i32): void {
  store<u16>(address, load<u16>(address) | bits);
}

/** Returns the bits of the samples whose sign is known, among `count` or a few more from (x, y, z) up. */
export function recallSigns(x: i32, y: i32, z: i32, count: i32): u64 {
  let known: u64 = 0;
  let solid: u64 = 0;
  for (let j = 0; j < count; j += 16 - ((y + j) & 15)) {
    const row = inline.always(rowOf(x, y + j, z)) << 3;
    known |= (<u64>load<u16>(row, BITS) >> ((y + j) & 15)) << j;
    solid |= (<u64>load<u16>(row, SOLID_BITS) >> ((y + j) & 15)) << j;
  }
  recalledSolid = solid;
  return known;
}

export function keepSigns(x: i32, y: i32, z: i32, samples: u64, solid: u64): void {
  for (let j = 0; samples >> j; j += 16 - ((y + j) & 15)) {
    const row = inline.always(rowOf(x, y + j, z)) << 3;
    addBits(BITS + row, (<i32>(samples >> j)) << ((y + j) & 15));
    addBits(SOLID_BITS + row, (<i32>((samples & solid) >> j)) << ((y + j) & 15));
  }
}

/**
 * Writes the values of the `wanted` among `count` samples from (x, y, z) up, some of them only at `finishRecall`. It
 * overwrites up to three floats after them, so rows must come in the order of their addresses.
 */
export function recallRow(out: usize, x: i32, y: i32, z: i32, count: i32, wanted: i32): void {
  for (let j = 0; j < count && wanted !== 0; ) {
    const first = (y + j) & 15;
    const length = min(16 - first, count - j);
    const row = inline.always(rowOf(x, y + j, z));
    for (let i = 0; i < length << 2; i += 16) {
      v128.store(out + (j << 2) + i, v128.load(row * ROW_BYTES + (first << 2) + i, VALUES));
    }
    const known = <i32>load<u16>(row << 3, VALUE_BITS) >> first;
    for (let left = wanted & ~known & ((1 << length) - 1); left; left &= left - 1) {
      store<usize>(missing << 2, out + ((j + ctz(left)) << 2), TARGETS);
      setPoint(missing++, x, y + j + ctz(left), z);
    }
    j += length;
    wanted >>= length;
  }
}

export function finishRecall(): void {
  evaluateDensity(missing);
  for (let i = 0; i < missing << 2; i += 4) {
    const y = load<i32>(i, POINTS_Y);
    const row = inline.always(rowOf(load<i32>(i, POINTS), y, load<i32>(i, POINTS_Z)));
    const value = load<f32>(i, LOWS);
    store<f32>(load<usize>(i, TARGETS), value);
    store<f32>(row * ROW_BYTES + ((y & 15) << 2), value, VALUES);
    const bits = <u64>0x100000001 | ((<u64>(value < 0)) << 16);
    store<u64>(row << 3, load<u64>(row << 3, BITS) | (bits << (y & 15)), BITS);
  }
  missing = 0;
}

/** Evaluates the density of a box of samples into LOWS: y fastest, then x, then z. */
export function evaluateBox(x: i32, y: i32, z: i32, countX: i32, countY: i32, countZ: i32): void {
  let count = 0;
  for (let k = 0; k < countZ; k++) {
    for (let i = 0; i < countX; i++, count += countY) {
      if (remembering) recallRow(BOX + (count << 2), x + i, y, z + k, countY, -1);
      else for (let j = 0; j < countY; j++) setPoint(count + j, x + i, y + j, z + k);
    }
  }
  if (remembering) {
    finishRecall();
    memory.copy(LOWS, BOX, count << 2);
  } else evaluateDensity(count);
}
