// Colour channels from 0 to 1, to the sRGB bytes of a mesh.
import { toSrgb } from '../voxelizer/color/srgb.js';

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
