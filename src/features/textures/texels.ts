// Packs the generated maps into texels. Each map holds a height's slope along u and v in red and green, the height in
// blue, and a tone in alpha. All four average one half, so that the coarsest mip level is neutral.
import type { Steps } from '../../base/threads/steps.js';
import { BEDS_LENGTH, beds, MAP_GENERATORS } from './generators.js';
import { blank, type ScalarImage, SIDE, seeded, texelAt } from './patterns.js';

export const MAP_COUNT = Object.keys(MAP_GENERATORS).length;
export const MAPS_BYTES = 4 * SIDE * SIDE * MAP_COUNT;

/** This many standard deviations fit on either side of the mean. */
const RANGE = 3;
/** The mean and the deviation are estimated from one texel in this many. */
const STRIDE = 7;

/** Writes an image to one of the `channels` of each texel, scaled to fit. */
export function writeChannel(texels: Uint8ClampedArray, channel: number, image: ScalarImage, channels = 4): void {
  let sum = 0;
  let squares = 0;
  const count = Math.ceil(image.length / STRIDE);
  for (let i = 0; i < image.length; i += STRIDE) {
    sum += image[i];
    squares += image[i] * image[i];
  }
  const mean = sum / count;
  const scale = 127.5 / (RANGE * Math.sqrt(squares / count - mean * mean));
  for (let i = 0; i < image.length; i++) texels[i * channels + channel] = 127.5 + (image[i] - mean) * scale;
}

function pack(into: Uint8Array, channels: ScalarImage[]): void {
  const texels = new Uint8ClampedArray(into.buffer, into.byteOffset, 4 * channels[0].length);
  for (const [channel, image] of channels.entries()) writeChannel(texels, channel, image);
}

function slopeOf(image: ScalarImage, stepX: number, stepY: number): ScalarImage {
  const slope = blank();
  for (let y = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++) {
      slope[y * SIDE + x] = image[texelAt(x + stepX, y + stepY)] - image[texelAt(x - stepX, y - stepY)];
    }
  }
  return slope;
}

/** All the maps, one after another. */
export function* drawMaps(): Steps<Uint8Array> {
  const texels = new Uint8Array(MAPS_BYTES);
  for (const [layer, generate] of Object.values(MAP_GENERATORS).entries()) {
    const { height, tone, bumps = height } = generate(seeded(layer));
    pack(texels.subarray(4 * SIDE * SIDE * layer), [slopeOf(bumps, 1, 0), slopeOf(bumps, 0, 1), height, tone]);
    yield (layer + 1) / MAP_COUNT;
  }
  return texels;
}

/** The strata as one row of texels, from the lowest bed up. Green holds a hue, in place of the second slope. */
export function drawBeds(): Uint8Array {
  const { height, tone, hue } = beds(seeded(0));
  const slope = height.map((_, i) => height[(i + 1) % BEDS_LENGTH] - (height.at(i - 1) as number));
  const texels = new Uint8Array(4 * BEDS_LENGTH);
  pack(texels, [slope, hue, height, tone]);
  return texels;
}
