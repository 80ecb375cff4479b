// Arithmetic on the four bytes of a 32-bit word at once. The lowest byte is the first in memory.
export const LANES = 4;
const LOW_BITS = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;
const ALL_BUT_HIGH = 0x7f7f7f7f;

export const wordsOf = (bytes: Uint8Array): Int32Array => new Int32Array(bytes.buffer);

/** 255 in each byte whose lowest bit is set, and 0 in the rest. */
export const maskOf = (word: number): number => Math.imul(word & LOW_BITS, 255);

/** 255 in each byte that is not 0. */
export const nonzero = (word: number): number => maskOf((((word & ALL_BUT_HIGH) + ALL_BUT_HIGH) | word) >>> 7);

/** For each byte of `word`, the byte before it in memory. */
export const previousBytes = (before: number, word: number): number => (word << 8) | (before >>> 24);
/** For each byte of `word`, the byte after it in memory. */
export const nextBytes = (word: number, after: number): number => (word >>> 8) | (after << 24);

/** Adds byte by byte, saturating at 255. */
export function addBytes(a: number, b: number): number {
  const low = ((a & ALL_BUT_HIGH) + (b & ALL_BUT_HIGH)) | 0;
  return (low ^ ((a ^ b) & HIGH_BITS)) | maskOf(((a & b) | ((a | b) & low)) >>> 7);
}

/**
 * Averages three words with weights 1, 2, 1. It rounds up and then down, so that light is neither gained nor soon lost.
 */
export function blurBytes(before: number, middle: number, after: number): number {
  const sides = ((before | after) - (((before ^ after) >>> 1) & ALL_BUT_HIGH)) | 0;
  return ((sides & middle) + (((sides ^ middle) >>> 1) & ALL_BUT_HIGH)) | 0;
}
