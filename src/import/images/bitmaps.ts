// TGA and BMP, in which older OBJ models keep their textures. Both store blue first, and usually the bottom row.
import { type ImageHeader, viewOf } from './header.js';

const TGA_HEADER_BYTES = 18;
const TGA_RUN_LENGTH = 8;
const TGA_FROM_TOP = 0x20;
const BMP_FILE_HEADER_BYTES = 14;
const BMP_BIT_FIELDS = 3;

export function decodeTga(bytes: Uint8Array, { width, height }: ImageHeader): Uint8Array {
  const size = bytes[16] / 8;
  const rgba = new Uint8Array(width * height * 4).fill(255);
  let at = TGA_HEADER_BYTES + bytes[0];
  let left = bytes[2] & TGA_RUN_LENGTH ? 0 : Infinity;
  let repeats = false;
  for (let y = 0; y < height; y++) {
    const row = bytes[17] & TGA_FROM_TOP ? y : height - 1 - y;
    for (let x = 0; x < width; x++) {
      if (left === 0) {
        repeats = bytes[at] >= 128;
        left = (bytes[at++] & 127) + 1;
      }
      if (at + size > bytes.length) throw new Error('it is cut short');
      const to = (row * width + x) * 4;
      for (let i = 0; i < 3; i++) rgba[to + i] = bytes[size === 1 ? at : at + 2 - i];
      // The header counts the bits of alpha. With none, the fourth byte is padding.
      if (size === 4 && bytes[17] & 15) rgba[to + 3] = bytes[at + 3];
      if (--left === 0 || !repeats) at += size;
    }
  }
  return rgba;
}

export function decodeBmp(bytes: Uint8Array, { width, height }: ImageHeader): Uint8Array {
  const view = viewOf(bytes);
  const start = view.getUint32(10, true);
  const palette = BMP_FILE_HEADER_BYTES + view.getUint32(14, true);
  const size = view.getUint16(28, true) / 8;
  const compression = view.getUint32(30, true);
  const isPlain = compression === 0 || (compression === BMP_BIT_FIELDS && view.getUint32(54, true) === 0xff0000);
  if (!isPlain || ![1, 3, 4].includes(size)) throw new Error('a BMP must be uncompressed, with 8, 24 or 32 bits');
  const rowBytes = Math.ceil((width * size) / 4) * 4;
  if (start + rowBytes * height > bytes.length) throw new Error('it is cut short');
  const isFromTop = view.getInt32(22, true) < 0;
  const rgba = new Uint8Array(width * height * 4).fill(255);
  for (let y = 0; y < height; y++) {
    const row = start + (isFromTop ? y : height - 1 - y) * rowBytes;
    for (let x = 0; x < width; x++) {
      const at = size === 1 ? palette + bytes[row + x] * 4 : row + x * size;
      for (let i = 0; i < 3; i++) rgba[(y * width + x) * 4 + i] = bytes[at + 2 - i];
    }
  }
  return rgba;
}
