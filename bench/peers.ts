// The fastest way to the same result with packages from npm: simplex-noise, and three's MarchingCubes.
import { createNoise3D } from 'simplex-noise';
import { MeshBasicMaterial } from 'three';
import { MarchingCubes } from 'three/addons/objects/MarchingCubes.js';
import type { Vec3 } from '../src/base/maths/vector.js';
import { describeNoise, seededRandom } from '../src/generate/compiler/noise.js';
import { SEED } from './measure.js';
import { TEST_NOISE } from './scenes.js';

/** 16³ cells, and one more sample all round for the normals. */
export const SIDE = 19;

const noise = createNoise3D(seededRandom(SEED));
const node = { op: 'simplex3', gain: 0.5, lacunarity: 2, style: 'fbm', salt: 0, ...TEST_NOISE } as const;
/** For each octave: its frequency, its amplitude, and where karst puts its origin. So both make the same ground. */
const OCTAVES = Float64Array.from(
  describeNoise(node, SEED, 1).octaves.flatMap(({ scale, amplitude, offsets }) => {
    const unskew = (offsets[0] + offsets[1] + offsets[2]) / 6;
    return [scale / 2 ** 24, amplitude, ...offsets.map((offset) => (offset - unskew) / 2 ** 24)];
  }),
);

/** The test field around the block at `origin`, x fastest. */
export function peerSamples(origin: Vec3, samples: Float32Array): void {
  let index = 0;
  for (let z = origin.z - 1; z < origin.z + SIDE - 1; z++) {
    for (let y = origin.y - 1; y < origin.y + SIDE - 1; y++) {
      for (let x = origin.x - 1; x < origin.x + SIDE - 1; x++) {
        let sum = 0;
        for (let o = 0; o < OCTAVES.length; o += 5) {
          const f = OCTAVES[o];
          sum += OCTAVES[o + 1] * noise(x * f + OCTAVES[o + 2], y * f + OCTAVES[o + 3], z * f + OCTAVES[o + 4]);
        }
        samples[index++] = y - sum;
      }
    }
  }
}

export class PeerMesher {
  private readonly cubes = new MarchingCubes(SIDE, new MeshBasicMaterial(), false, false, 20_000);
  readonly samples = this.cubes.field;

  /** Meshes `samples`, and returns the count of triangles. They stay in its buffers, whereas karst's are copied out. */
  mesh(): number {
    this.cubes.isolation = 0;
    this.cubes.update();
    return this.cubes.geometry.drawRange.count / 3;
  }
}
