// The two tiling textures from which clouds and waves are made.
import {
  Data3DTexture,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MathUtils,
  RedFormat,
  RepeatWrapping,
} from 'three/webgpu';

const CLOUD_NOISE_SIDE = 64;
const WAVE_SIDE = 128;
const WAVE_COUNT = 56;
const TILING = { wrapS: RepeatWrapping, wrapT: RepeatWrapping, magFilter: LinearFilter, needsUpdate: true };

/** Writes `values` to every `stride`th byte, with a mean of a half and a standard deviation of a sixth. */
function pack(values: Float32Array, bytes: Uint8ClampedArray, offset: number, stride: number): void {
  let [sum, squares] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    sum += values[i];
    squares += values[i] ** 2;
  }
  const mean = sum / values.length;
  const scale = 42.5 / Math.sqrt(squares / values.length - mean ** 2);
  for (let i = 0; i < values.length; i++) bytes[offset + i * stride] = 127.5 + scale * (values[i] - mean);
}

/** The union of one ball in each cell of a grid, highest at their centres. */
function scatterBalls(cells: number): Float32Array {
  const heights = new Float32Array(CLOUD_NOISE_SIDE ** 3);
  const [radius, last] = [CLOUD_NOISE_SIDE / cells, CLOUD_NOISE_SIDE - 1];
  for (let cell = 0; cell < cells ** 3; cell++) {
    const [cx, cy, cz] = [1, cells, cells ** 2].map(
      (stride) => ((Math.floor(cell / stride) % cells) + MathUtils.seededRandom()) * radius,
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

/** A tiling 3D texture of billows at three scales. */
export function createCloudNoise(): Data3DTexture {
  MathUtils.seededRandom(5);
  const [large, middling, small] = [4, 8, 16].map(scatterBalls);
  const bytes = new Uint8ClampedArray(CLOUD_NOISE_SIDE ** 3);
  const sum = large.map((height, i) => height + 0.6 * middling[i] + 0.33 * small[i]);
  pack(sum, bytes, 0, 1);
  const texture = new Data3DTexture(new Uint8Array(bytes.buffer), CLOUD_NOISE_SIDE, CLOUD_NOISE_SIDE, CLOUD_NOISE_SIDE);
  return Object.assign(texture, TILING, { wrapR: RepeatWrapping, format: RedFormat, minFilter: LinearFilter });
}

/** The slopes along u and v, and the height, of a choppy sea. */
export function createWaves(): DataTexture {
  MathUtils.seededRandom(11);
  const channels = [0, 1, 2].map(() => new Float32Array(WAVE_SIDE ** 2));
  const [alongU, alongV, heights] = channels;
  for (let wave = 0; wave < WAVE_COUNT; wave++) {
    const [count, heading] = [2.5 * 8 ** (wave / WAVE_COUNT), 2.6 * MathUtils.seededRandom() - 0.6];
    const [u, v] = [Math.round(count * Math.cos(heading)), Math.round(count * Math.sin(heading))];
    const [phase, size] = [MathUtils.seededRandom(), count ** -1.3];
    const angles = Array.from({ length: WAVE_SIDE }, (_, step) => 2 * Math.PI * (step / WAVE_SIDE + phase));
    const [sines, cosines] = [angles.map(Math.sin), angles.map(Math.cos)];
    for (let i = 0; i < heights.length; i++) {
      const step = (u * (i % WAVE_SIDE) + v * Math.floor(i / WAVE_SIDE)) & (WAVE_SIDE - 1);
      alongU[i] += size * u * cosines[step];
      alongV[i] += size * v * cosines[step];
      heights[i] += size * sines[step];
    }
  }
  const bytes = new Uint8ClampedArray(4 * WAVE_SIDE ** 2);
  for (const [channel, values] of channels.entries()) pack(values, bytes, channel, 4);
  const texture = new DataTexture(new Uint8Array(bytes.buffer), WAVE_SIDE, WAVE_SIDE);
  return Object.assign(texture, TILING, { minFilter: LinearMipmapLinearFilter, generateMipmaps: true, anisotropy: 8 });
}
