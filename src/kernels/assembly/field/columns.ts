// The part of a field that does not depend on height is computed once for each (x, z), and kept.
import { ARRAY_BYTES, COLUMN_CAPACITY, COLUMN_PROGRAM } from '../layout';
import { POINTS, POINTS_Z } from '../shared';
import { COLUMN_OF, run } from './interpreter';

const HASH_BITS = 15;
/** A guess at each column's place, by hash. A wrong guess only costs computing the column again. */
const GUESSES = memory.data(2 << HASH_BITS, 16);
const KEYS = memory.data(COLUMN_CAPACITY * 8, 16);
/** The columns to compute, laid out as POINTS are. */
const MISSING = memory.data(ARRAY_BYTES * 3, 16);

let kept = 0;

export function hasColumns(): bool {
  return load<usize>(COLUMN_PROGRAM) !== 0;
}

/** Fills COLUMN_OF for the first `count` POINTS. */
export function findColumns(count: i32): void {
  if (!hasColumns()) return;
  const first = kept + count > COLUMN_CAPACITY ? 0 : kept;
  let end = first;
  for (let lane = 0; lane < count << 2; lane += 4) {
    const x = load<u32>(lane, POINTS);
    const z = load<u32>(lane, POINTS_Z);
    const key = ((<u64>z) << 32) | x;
    const guess = ((x * 0xc13fa9a9 + z * 0x91e10da5) >> (32 - HASH_BITS)) << 1;
    let column = <i32>load<u16>(guess, GUESSES);
    if (column >= end || load<u64>(column << 3, KEYS) !== key) {
      column = end++;
      store<u16>(guess, column, GUESSES);
      store<u64>(column << 3, key, KEYS);
      store<u32>((column - first) << 2, x, MISSING);
      store<u32>((column - first) << 2, z, MISSING + ARRAY_BYTES * 2);
    }
    store<i32>(lane, column << 2, COLUMN_OF);
  }
  run(load<usize>(COLUMN_PROGRAM), MISSING, end - first, first);
  kept = end;
}
