// Colour channels from 0 to 1, to the sRGB bytes of a mesh.

export const toByte = (unit: number): number => (unit > 0 ? Math.round(Math.min(unit, 1) * 255) : 0);

export function linearToByte(linear: number): number {
  return toByte(linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055);
}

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
