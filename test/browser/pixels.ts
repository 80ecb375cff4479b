import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { repository } from './chromium.js';

/** Decodes a PNG, and keeps it in test/output/ for people to look at. */
export function readImage(name, bytes) {
  const folder = join(repository, 'test/output');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.png`), bytes);
  return PNG.sync.read(bytes);
}

/** Left, top, right and bottom, as shares of the picture. */
const WHOLE = [0, 0, 1, 1];
export const MIDDLE = [0.45, 0.42, 0.55, 0.58];

function pixelsIn({ width, height, data }, [left, top, right, bottom]) {
  const pixels = [];
  for (let y = Math.round(top * height); y < bottom * height; y++) {
    for (let x = Math.round(left * width); x < right * width; x++) {
      const at = 4 * (y * width + x);
      pixels.push([data[at], data[at + 1], data[at + 2]]);
    }
  }
  return pixels;
}

export function shareOf(image, isWanted, region = WHOLE) {
  const pixels = pixelsIn(image, region);
  return pixels.filter(isWanted).length / pixels.length;
}

/** The share of pixels in which some channel differs by more than `tolerance`. */
export function changedShare(before, after, region = WHOLE, tolerance = 12) {
  const old = pixelsIn(before, region);
  return shareOf(after, (pixel, i) => pixel.some((part, c) => Math.abs(part - old[i][c]) > tolerance), region);
}

export const colorCount = (image, region = WHOLE) => new Set(pixelsIn(image, region).map(String)).size;

/** The mean difference in green between each pixel and the one that many pixels to the right and down. */
export function contrastAlong(image, [right, down], region) {
  const moved = { ...image, data: image.data.subarray(4 * (down * image.width + right)) };
  const others = pixelsIn(moved, region);
  return pixelsIn(image, region).reduce((sum, [, g], i) => sum + Math.abs(g - others[i][1]), 0) / others.length;
}
