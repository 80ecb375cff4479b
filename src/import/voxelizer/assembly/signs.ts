// Turns the crossings of rays along z into the signs of a block's samples.
import { CHANGES, COUNTS, COUNTS_BYTES, NEXT_STORED, SAMPLES, SATURATED, STORED } from './layout';

/**
 * Carries the columns' COUNTS up through CHANGES. In STORED, a sample is solid where its count differs from the caps'
 * winding number in NEXT_STORED, provided that its bit is set in the mask of each axis.
 */
export function signBlock(maskX: i32, maskY: i32, maskZ: i32): void {
  const laneBits = i16x8(1, 2, 4, 8, 16, 32, 64, 128);
  for (let vector = 0; vector < SAMPLES / 8; vector++) {
    const at = vector << 4;
    const counts = i16x8.add(v128.load(at & (COUNTS_BYTES - 1), COUNTS), v128.load(at, CHANGES));
    v128.store(at & (COUNTS_BYTES - 1), counts, COUNTS);
    const isRowAllowed = (maskY >> ((vector >> 1) & 15)) & (maskZ >> (vector >> 5)) & 1;
    const lanes = (maskX >> ((vector & 1) << 3)) & -isRowAllowed;
    const isAllowed = i16x8.eq(v128.and(i16x8.splat(<i16>lanes), laneBits), laneBits);
    const isSolid = v128.and(isAllowed, i16x8.ne(counts, v128.load(at, NEXT_STORED)));
    v128.store(at, v128.bitselect(i16x8.splat(<i16>-SATURATED), i16x8.splat(<i16>SATURATED), isSolid), STORED);
  }
}
