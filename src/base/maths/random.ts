// Random numbers that depend on a seed alone, and so are the same on every machine.
/** 32 well-mixed bits from two integers. */
export function hashPair(seed: number, value: number): number {
  let bits = Math.imul(seed ^ Math.imul(value, 0x9e3779b1), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 15), 0xc2b2ae35);
  bits = Math.imul(bits ^ (bits >>> 13), 0x27d4eb2f);
  return bits ^ (bits >>> 16);
}

/** A number from 0 up to 1 that depends only on the two integers. */
export const randomAt = (seed: number, value: number): number => (hashPair(seed, value) >>> 0) / 2 ** 32;

export const tileSeed = (seed: number, x: number, y: number, z: number): number =>
  hashPair(hashPair(hashPair(seed, x), y), z);

/** Returns a generator of numbers from 0 up to 1, like a seeded `Math.random`. */
export function randomSequence(seed: number): () => number {
  let drawn = 0;
  return () => randomAt(seed, drawn++);
}
