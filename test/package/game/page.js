import { createWorld, KarstError, terrains } from 'karst';
import { TerrainView } from 'karst/three';
import { PerspectiveCamera } from 'three';
import { mainJob } from './job.js';
import { held, totals } from './probe.js';

const createWorker = () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
const optionsFor = (ownWorker) => (ownWorker ? { createWorker } : {});

window.game = {
  async mainJob(ownWorker) {
    return { ...(await mainJob('./', optionsFor(ownWorker))), ...totals };
  },

  async countViewsPages(ownWorker) {
    const world = await createWorld({ terrain: terrains.flat(), workers: 1, ...optionsFor(ownWorker) });
    const view = new TerrainView(world, { viewDistance: 32 });
    await world.idle();
    while (view.pending) view.update(new PerspectiveCamera());
    return view.children.filter((child) => child.isBatchedMesh).length;
  },

  refusal: () =>
    createWorld({ terrain: terrains.flat() }).then(
      () => null,
      (error) => ({
        isKarstError: error instanceof KarstError,
        code: error.code,
        message: error.message,
        workers: held.workers.size,
      }),
    ),
};
