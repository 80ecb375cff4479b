// The whole path through the public API. karst must find the surface; the peer is told which blocks it crosses.
import { type Chunk, createWorld } from 'karst';
import { checkSameWork, type Row, race, SEED, timed } from './measure.js';
import { PeerMesher, peerSamples } from './peers.js';
import { testField } from './scenes.js';

const ROUNDS = 4;

export async function pipelineRows(): Promise<Row[]> {
  let chunks: Chunk[] = [];
  const karst = async (): Promise<number> => {
    const start = performance.now();
    const world = await createWorld({ seed: SEED, terrain: testField, workers: 0 });
    world.addViewer({ position: { x: 0, y: 0, z: 0 }, viewDistance: 256, detailDistance: 256 });
    await world.idle();
    const elapsed = performance.now() - start;
    chunks = [...world.chunks()];
    await world.dispose();
    return elapsed / chunks.length;
  };
  const mesher = new PeerMesher();
  const peer = (): number => {
    let triangles = 0;
    const elapsed = timed(() => {
      for (const { origin } of chunks) {
        peerSamples(origin, mesher.samples);
        triangles += mesher.mesh();
      }
    });
    const own = chunks.reduce((sum, { indices }) => sum + indices.length / 3, 0);
    checkSameWork('triangles', own, triangles, 0.01);
    return elapsed / chunks.length;
  };
  return [await race('Test field, LOD 0 to 256 m, `workers: 0`: per chunk delivered', 12, ROUNDS, karst, peer)];
}
