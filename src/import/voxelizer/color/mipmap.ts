// Reads a texture at the size of a voxel, so that finer detail blends rather than speckles.

import type { Steps } from '../../../base/threads/steps.js';
import { LINEAR, toSrgb } from '../../srgb.js';
import type { Wrap } from '../../types.js';
import type { PaintTexture } from '../job.js';

/** Blending four texels widens the filter, so a texel may be this much smaller than the voxel. */
const LEAST_TEXEL = 0.75;

type MipLevel = Pick<PaintTexture, 'width' | 'height' | 'data'>;

/** The image, then copies of it that halve in size down to one texel. */
export type Mipmap = readonly MipLevel[];

export function* buildMipmap(image: MipLevel): Steps<Mipmap> {
  const levels = [image];
  for (let last = image; last.width > 1 || last.height > 1; levels.push(last)) {
    const [width, height] = [Math.max(last.width >> 1, 1), Math.max(last.height >> 1, 1)];
    const half = { width, height, data: new Uint8Array(width * height * 4) };
    for (let y = 0; y < height; y++) {
      averageRow(last, half, y);
      if (y % 16 === 15) yield last === image ? y / height : 1;
    }
    last = half;
  }
  return levels;
}

function averageRow({ width, height, data }: MipLevel, half: MipLevel, y: number): void {
  const top = Math.floor((y * height) / half.height);
  const bottom = Math.floor(((y + 1) * height) / half.height);
  for (let x = 0, left = 0; x < half.width; x++) {
    const right = Math.floor(((x + 1) * width) / half.width);
    let red = 0;
    let green = 0;
    let blue = 0;
    for (let row = top; row < bottom; row++) {
      for (let at = (row * width + left) * 4; at < (row * width + right) * 4; at += 4) {
        red += LINEAR[data[at]];
        green += LINEAR[data[at + 1]];
        blue += LINEAR[data[at + 2]];
      }
    }
    const count = (bottom - top) * (right - left);
    const to = (y * half.width + x) * 4;
    half.data[to] = toSrgb(red / count);
    half.data[to + 1] = toSrgb(green / count);
    half.data[to + 2] = toSrgb(blue / count);
    left = right;
  }
}

/** The level to read where a voxel spans this much of u and of v. */
export function levelFor(mipmap: Mipmap, spanU: number, spanV: number): MipLevel {
  let level = 0;
  while (level + 1 < mipmap.length) {
    const { width, height } = mipmap[level];
    if (Math.max(width > 1 ? spanU * width : 0, height > 1 ? spanV * height : 0) * LEAST_TEXEL <= 1) break;
    level++;
  }
  return mipmap[level];
}

function wrapped(texel: number, size: number, wrap: Wrap): number {
  if (texel >= 0 && texel < size) return texel;
  if (wrap === 'clamp') return texel < 0 ? 0 : size - 1;
  const period = wrap === 'mirror' ? 2 * size : size;
  const within = ((texel % period) + period) % period;
  return within < size ? within : period - 1 - within;
}

/** Multiplies `light` by the blend of the four texels around (u, v). */
export function tint(light: Float64Array, image: MipLevel, wrap: PaintTexture['wrap'], u: number, v: number): void {
  const { width, height, data } = image;
  const x = Math.floor(u * width - 0.5);
  const y = Math.floor(v * height - 0.5);
  const across = u * width - 0.5 - x;
  const down = v * height - 0.5 - y;
  const left = wrapped(x, width, wrap[0]) * 4;
  const right = wrapped(x + 1, width, wrap[0]) * 4;
  const top = wrapped(y, height, wrap[1]) * width * 4;
  const bottom = wrapped(y + 1, height, wrap[1]) * width * 4;
  for (let part = 0; part < 3; part++) {
    const upper = LINEAR[data[top + left + part]] * (1 - across) + LINEAR[data[top + right + part]] * across;
    const lower = LINEAR[data[bottom + left + part]] * (1 - across) + LINEAR[data[bottom + right + part]] * across;
    light[part] *= upper * (1 - down) + lower * down;
  }
}
