// The mountain scene from cold. It must have its process to itself, since it reports the peak of resident memory.
import { type Chunk, createWorld } from 'karst';
import { ringsFor, type View } from '../src/terrain/lod/rings.js';
import { layoutsFor, slotsOf } from '../test/support/layouts.js';
import { kernelFor } from './kernels.js';
import { duration, groundAt, type Row, SEED, timed } from './measure.js';
import { MOUNTAIN_VIEW, mountainScene } from './scenes.js';

const MEGABYTES_ALLOWED = 300;

/** On one thread. A LOD's time includes its slots that turn out empty. */
async function lodRows(view: View): Promise<Row[]> {
  const kernel = await kernelFor(mountainScene);
  const [layout] = layoutsFor([ringsFor(view)]).slice(-1);
  const slots = slotsOf(layout);
  return layout.map((_, lod) => {
    const side = 16 << lod;
    const own = slots.filter((slot) => slot.lod === lod);
    let chunks = 0;
    const elapsed = timed(() => {
      for (const { x, y, z, seams } of own)
        if (kernel.meshChunk(null, x * side, y * side, z * side, lod, seams)) chunks++;
    });
    return {
      measure: `Mountain scene: per chunk at LOD ${lod}`,
      karst: `${duration(elapsed / chunks)} (${chunks} chunks)`,
    };
  });
}

export async function mountainRows(): Promise<Row[]> {
  const start = performance.now();
  const world = await createWorld({ seed: SEED, terrain: mountainScene, workers: 4 });
  let firstGround = Infinity;
  world.on('swap', () => {
    firstGround = Math.min(firstGround, performance.now() - start);
  });
  const view = { position: groundAt(world, 0, 0), ...MOUNTAIN_VIEW };
  world.addViewer(view);
  await world.idle();
  const complete = performance.now() - start;
  const megabytes = (process.resourceUsage().maxRSS * 1024) / 1e6;
  const chunks: Chunk[] = [...world.chunks()];
  await world.dispose();
  const triangles = chunks.reduce((sum, { indices }) => sum + indices.length / 3, 0);
  return [
    { measure: 'Mountain scene to 8 km, four workers: first ground', karst: duration(firstGround) },
    { measure: 'Mountain scene: complete', karst: duration(complete) },
    {
      measure: 'Mountain scene: size',
      karst: `${chunks.length} chunks, ${(triangles / 1e6).toFixed(2)} million triangles`,
    },
    {
      measure: 'Mountain scene: peak resident memory',
      karst: `${megabytes.toFixed(0)} MB`,
      target: `at most ${MEGABYTES_ALLOWED} MB`,
      met: megabytes <= MEGABYTES_ALLOWED,
    },
    ...(await lodRows(view)),
  ];
}
