// Each texture holds a height's slope along u and v in red and green, the height in blue, and a tone in alpha. All four
// average one half, so that the coarsest mip level is neutral and detail fades out with distance.
import { DataTexture, LinearFilter, LinearMipmapLinearFilter, RepeatWrapping } from 'three';
import { fractal, hash, noise, type Pattern, plates } from './patterns.js';

/** This many standard deviations fit on either side of the mean. */
const RANGE = 3;

function rasterize(side: number, pattern: Pattern): Float32Array {
  const image = new Float32Array(side * side);
  for (let i = 0; i < image.length; i++) image[i] = pattern((i % side) / side, Math.floor(i / side) / side);
  return image;
}

function writeChannel(texels: Uint8ClampedArray, channel: number, image: Float32Array): void {
  let sum = 0;
  let squares = 0;
  for (let i = 0; i < image.length; i++) {
    sum += image[i];
    squares += image[i] * image[i];
  }
  const mean = sum / image.length;
  const scale = 127.5 / (RANGE * Math.sqrt(squares / image.length - mean * mean));
  for (let i = 0; i < image.length; i++) texels[i * 4 + channel] = 127.5 + (image[i] - mean) * scale;
}

/** `side` is a power of two. */
function pack(side: number, height: Float32Array, tone: Float32Array): DataTexture {
  const mask = side - 1;
  const heightAt = (i: number, stepX: number, stepY: number): number =>
    height[((Math.floor(i / side) + stepY) & mask) * side + ((i + stepX) & mask)];
  const slopeU = height.map((_, i) => heightAt(i, 1, 0) - heightAt(i, -1, 0));
  const slopeV = height.map((_, i) => heightAt(i, 0, 1) - heightAt(i, 0, -1));
  const texels = new Uint8ClampedArray(side * side * 4);
  for (const [channel, image] of [slopeU, slopeV, height, tone].entries()) writeChannel(texels, channel, image);

  const texture = new DataTexture(new Uint8Array(texels.buffer), side, side);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = 8;
  texture.needsUpdate = true;
  return texture;
}

export function createStoneTexture(): DataTexture {
  const side = 512;
  const [bendU, bendV] = [10, 20].map((salt) => fractal(noise, { cells: 6, octaves: 2, gain: 0.5, salt }));
  const broken = fractal(plates, { cells: 6, octaves: 3, gain: 0.45, salt: 30 });
  const grain = rasterize(side, fractal(noise, { cells: 32, octaves: 4, gain: 0.8, salt: 40 }));
  const relief = rasterize(side, (u, v) => broken(u + 0.04 * bendU(u, v), v + 0.04 * bendV(u, v)));
  return pack(
    side,
    relief.map((height, i) => height + 0.05 * grain[i]),
    relief.map((height, i) => height + 0.55 * grain[i]),
  );
}

/** Short blades that lie over each other; the top ones catch the light. */
export function createGrassTexture(): DataTexture {
  const side = 512;
  const mask = side - 1;
  const height = new Float32Array(side * side);
  const tone = new Float32Array(side * side);
  const lean = noise(12, 50);
  for (let blade = 0; blade < 26_000; blade++) {
    const [u, v, turn, size, shade] = [0, 1, 2, 3, 4].map((part) => hash(blade, part, 51));
    const angle = 7 * lean(u, v) + 3.5 * turn;
    const [stepX, stepY] = [Math.cos(angle), Math.sin(angle)];
    const length = 7 + 16 * size;
    for (let along = 0; along < length; along += 0.7) {
      const at = ((v * side + stepY * along) & mask) * side + ((u * side + stepX * along) & mask);
      const rise = (0.3 + along / length) * (0.5 + size);
      if (rise <= height[at]) continue;
      height[at] = rise;
      tone[at] = rise + 0.7 * shade;
    }
  }
  // Single blades blur away within a few metres; clumps of them carry further.
  const clumps = rasterize(side, fractal(plates, { cells: 20, octaves: 2, gain: 0.8, salt: 52 }));
  const clumped = (value: number, i: number): number => value + 1.1 * clumps[i];
  return pack(side, height.map(clumped), tone.map(clumped));
}

/** Soft lumps, for patches of colour, drifts and the borders between surfaces. */
export function createPatchTexture(): DataTexture {
  const side = 256;
  return pack(
    side,
    rasterize(side, fractal(noise, { cells: 6, octaves: 5, gain: 0.55, salt: 60 })),
    rasterize(side, fractal(noise, { cells: 5, octaves: 5, gain: 0.7, salt: 70 })),
  );
}
