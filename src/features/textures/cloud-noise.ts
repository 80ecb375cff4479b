// Draws the tiling 3D noise that clouds are made from.
import type { Steps } from '../../base/threads/steps.js';
import { type Random, seeded } from './patterns.js';
import { writeChannel } from './texels.js';

export const CLOUD_NOISE_SIDE = 64;
/** Billows at three scales: the cells on a side, and the weight. */
const SCALES = [
  [4, 1],
  [8, 0.6],
  [16, 0.33],
];

/** The union of one ball in each cell of a grid, highest at their centres. */
function scatterBalls(cells: number, random: Random): Float32Array {
  const heights = new Float32Array(CLOUD_NOISE_SIDE ** 3);
  const [radius, last] = [CLOUD_NOISE_SIDE / cells, CLOUD_NOISE_SIDE - 1];
  for (let cell = 0; cell < cells ** 3; cell++) {
    const [cx, cy, cz] = [1, cells, cells ** 2].map(
      (stride) => ((Math.floor(cell / stride) % cells) + random()) * radius,
    );
    for (let z = Math.ceil(cz - radius); z < cz + radius; z++) {
      for (let y = Math.ceil(cy - radius); y < cy + radius; y++) {
        const [row, aside] = [
          ((z & last) * CLOUD_NOISE_SIDE + (y & last)) * CLOUD_NOISE_SIDE,
          (y - cy) ** 2 + (z - cz) ** 2,
        ];
        for (let x = Math.ceil(cx - radius); x < cx + radius; x++) {
          const height = 1 - (aside + (x - cx) ** 2) / radius ** 2;
          if (height > heights[row + (x & last)]) heights[row + (x & last)] = height;
        }
      }
    }
  }
  return heights;
}

export function* drawCloudNoise(): Steps<Uint8Array> {
  const [sum, random] = [new Float32Array(CLOUD_NOISE_SIDE ** 3), seeded(5)];
  for (const [index, [cells, weight]] of SCALES.entries()) {
    const heights = scatterBalls(cells, random);
    for (let i = 0; i < sum.length; i++) sum[i] += weight * heights[i];
    yield (index + 1) / SCALES.length;
  }
  const bytes = new Uint8ClampedArray(sum.length);
  writeChannel(bytes, 0, sum, 1);
  return new Uint8Array(bytes.buffer);
}
