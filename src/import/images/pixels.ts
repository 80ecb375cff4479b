// Shrinks RGBA images, and reads pixels back from a canvas.
import type { MeshTexture } from '../types.js';

/** Twice the highest resolution of a model. */
export const MAX_TEXTURE_SIDE = 2048;

/** Averages squares of pixels, so that neither side is longer than `maxSide`. */
export function shrink(image: MeshTexture, maxSide: number): MeshTexture {
  const factor = Math.ceil(Math.max(image.width, image.height) / maxSide);
  if (factor === 1) return image;
  const width = Math.ceil(image.width / factor);
  const height = Math.ceil(image.height / factor);
  const data = new Uint8Array(width * height * 4);
  const sums = new Float64Array(width * 4);
  const counts = new Float64Array(width);
  for (let y = 0, from = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++) {
      const column = Math.floor((x * width) / image.width);
      for (let i = 0; i < 4; i++) sums[column * 4 + i] += image.data[from++];
      counts[column]++;
    }
    const row = Math.floor((y * height) / image.height);
    if (Math.floor(((y + 1) * height) / image.height) === row) continue;
    for (let i = 0; i < sums.length; i++) data[row * sums.length + i] = sums[i] / counts[i >> 2] + 0.5;
    sums.fill(0);
    counts.fill(0);
  }
  return { width, height, data };
}

/**
 * The RGBA of anything that a canvas can draw, at the given size. Throws where there is no canvas, or it is tainted.
 */
export function drawnPixels(image: CanvasImageSource, width: number, height: number): Uint8Array {
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('there is no 2D canvas to draw it on');
  context.drawImage(image, 0, 0, width, height);
  return new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
}
