// Converts between sRGB bytes and linear light, with arithmetic that every JavaScript engine rounds alike.

/** The steps of the lookup table. Each is so fine that it holds at most one boundary between bytes. */
const STEPS = 4096;

/** Uses Newton's method, and converges for values from 0.001 to 1. */
function fifthRoot(value: number): number {
  let root = 1;
  for (let round = 0; round < 20; round++) root = (4 * root + value / (root * root * root * root)) / 5;
  return root;
}

function decode(byte: number): number {
  const encoded = byte / 255;
  if (encoded <= 0.04045) return encoded / 12.92;
  const base = (encoded + 0.055) / 1.055;
  // To the power of 2.4, which is 2 + 2/5.
  return base * base * fifthRoot(base * base);
}

export const LINEAR: Float64Array = Float64Array.from({ length: 256 }, (_, byte) => decode(byte));
/** For each byte, the linear light from which the next byte is nearer. */
const UPPER_BOUNDS = Float64Array.from({ length: 256 }, (_, byte) => (byte < 255 ? decode(byte + 0.5) : Infinity));
const BYTE_AT_STEP = new Uint8Array(STEPS + 1);
for (let step = 0, byte = 0; step <= STEPS; step++) {
  if (step / STEPS >= UPPER_BOUNDS[byte]) byte++;
  BYTE_AT_STEP[step] = byte;
}

/** The sRGB byte for linear light from 0 to 1. */
export function toSrgb(light: number): number {
  const byte = BYTE_AT_STEP[(light * STEPS) | 0];
  return light >= UPPER_BOUNDS[byte] ? byte + 1 : byte;
}

export const toByte = (unit: number): number => (unit > 0 ? Math.round(Math.min(unit, 1) * 255) : 0);

export const linearToByte = (linear: number): number => (linear > 0 ? toSrgb(Math.min(linear, 1)) : 0);

export const packColor = ([red, green, blue]: number[]): number => (red << 16) | (green << 8) | blue;

/** From linear RGB or RGBA to sRGB RGBA. Alpha has no curve. */
export function linearToRgba(linear: ArrayLike<number>, channels: number): Uint8Array {
  const rgba = new Uint8Array((linear.length / channels) * 4);
  for (let from = 0, to = 0; from < linear.length; from += channels, to += 4) {
    for (let channel = 0; channel < 3; channel++) rgba[to + channel] = linearToByte(linear[from + channel]);
    rgba[to + 3] = channels === 4 ? toByte(linear[from + 3]) : 255;
  }
  return rgba;
}
