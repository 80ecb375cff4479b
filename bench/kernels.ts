// The two kernels on their own, on blocks that the test field's surface crosses.
import type { Terrain, Vec3 } from 'karst';
import { compileTerrain } from '../src/generate/compiler/compile.js';
import { checkTerrain } from '../src/generate/field/terrain.js';
import { Kernel } from '../src/kernels/kernel.js';
import { kernelModule } from '../src/kernels/module.js';
import { unpackMesh } from '../src/terrain/chunk.js';
import { cubeBox } from '../src/volume/sample-box.js';
import { checkSameWork, type Row, race, SEED, timed } from './measure.js';
import { PeerMesher, peerSamples, SIDE } from './peers.js';
import { testField } from './scenes.js';

const ROUNDS = 15;
const MESH_REPEATS = 4;

export async function kernelFor(terrain: Terrain): Promise<Kernel> {
  return new Kernel(await kernelModule(), compileTerrain(checkTerrain(terrain), SEED, 1));
}

function surfaceBlocks(kernel: Kernel): Vec3[] {
  const blocks = Array.from({ length: 6 * 6 * 8 }, (_, i) => {
    return { x: 48 * (i % 6), y: 16 * Math.floor(i / 36) - 64, z: 48 * (Math.floor(i / 6) % 6) };
  });
  return blocks.filter(({ x, y, z }) => kernel.meshChunk(null, x, y, z, 0, 0));
}

export async function noiseRows(): Promise<Row[]> {
  const kernel = await kernelFor(testField);
  const blocks = surfaceBlocks(kernel);
  const samples = new Float32Array(SIDE ** 3);
  const evaluate = ({ x, y, z }: Vec3): Float32Array => kernel.evaluate(cubeBox(x - 1, y - 1, z - 1, SIDE));
  const size = (values: Float32Array): number => values.reduce((sum, value) => sum + Math.abs(value), 0);
  peerSamples(blocks[0], samples);
  checkSameWork(
    'as the sum of the samples',
    size(evaluate(blocks[0]).subarray(0, samples.length)),
    size(samples),
    1e-5,
  );
  const perBlock = (work: (block: Vec3) => void) => () => timed(() => blocks.forEach(work)) / blocks.length;
  const peer = perBlock((block) => peerSamples(block, samples));
  return [await race('Noise kernel, no skipping: 19³ samples, 5 octaves', 5, ROUNDS, perBlock(evaluate), peer)];
}

export async function mesherRows(): Promise<Row[]> {
  const kernel = await kernelFor(testField);
  const blocks = surfaceBlocks(kernel);
  const peer = new PeerMesher();
  const triangles = { karst: 0, peer: 0 };
  const perBlock = (who: 'karst' | 'peer', sample: (block: Vec3) => void, mesh: (block: Vec3) => number) => () => {
    let total = 0;
    for (const block of blocks) {
      sample(block);
      for (let i = 0; i < MESH_REPEATS; i++) {
        total += timed(() => {
          triangles[who] += mesh(block);
        });
      }
    }
    return total / blocks.length / MESH_REPEATS;
  };
  const meshOwn = ({ x, y, z }: Vec3): number => {
    const packed = kernel.takeMesh(kernel.exports.meshGrid(x, y, z));
    return packed ? unpackMesh(packed).indices.length / 3 : 0;
  };
  const row = await race(
    'Mesher alone: one block, with normals',
    2.5,
    ROUNDS,
    perBlock('karst', ({ x, y, z }) => kernel.exports.fillGrid(x, y, z), meshOwn),
    perBlock(
      'peer',
      (block) => peerSamples(block, peer.samples),
      () => peer.mesh(),
    ),
  );
  checkSameWork('triangles', triangles.karst, triangles.peer, 0.01);
  return [row];
}
