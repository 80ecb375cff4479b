// Gives features the engine's side of ExtensionHost.
import { KarstError } from '../base/error.js';
import { WorkerPool } from '../base/threads/pool.js';
import { trianglesIn } from '../terrain/query/cells.js';
import type { WorldDescription } from '../terrain/save/records/description.js';
import { BlockMeshes } from './block-meshes.js';
import type { Engine } from './engine.js';
import type { ExtensionHost, Unsubscribe } from './extension.js';

function subscribe<Hook>(hooks: Set<Hook>, hook: Hook): Unsubscribe {
  hooks.add(hook);
  return () => void hooks.delete(hook);
}

export function createHost(engine: Engine, description: WorldDescription, checkOpen: () => void): ExtensionHost {
  const { surface, pool } = engine;
  const reportError = (error: KarstError): void => engine.events.emit('error', error);
  return {
    checkOpen,
    reportError,
    description,
    get revision() {
      return engine.revision;
    },
    get shownRevision() {
      return engine.shownRevision;
    },
    surface,
    trianglesIn: (box) => trianglesIn(surface, box),
    createBlockMeshes: () => new BlockMeshes(surface, pool),
    beforeCommit: (hook) => subscribe(engine.prepareHooks, hook),
    onCommit: (hook) => subscribe(engine.commitHooks, hook),
    onClose: (hook) => subscribe(engine.closeHooks, hook),
    edit: (request, undoKey) => engine.edit(request, undoKey),
    settle: (begin, origin) => engine.settle(begin, origin),
    inTurn: (read) => engine.inTurn(read),
    async runJob(job, inputFor) {
      try {
        return (await pool.run((handle) => {
          const input = inputFor({ id: handle, isShared: handle === pool.handles[0] });
          return handle.call('runBackground', handle.isWorker ? job.name : job, input);
        })) as never;
      } catch (error) {
        if (error instanceof KarstError && error.code !== 'disposed') reportError(error);
        return null;
      }
    },
    startService(options) {
      const own = new WorkerPool({ onLoss: reportError, ...options, spawn: engine.createWorker ?? options.spawn });
      own.startOrWorkHere(pool.handles.every(({ isWorker }) => isWorker) ? 1 : 0);
      return own;
    },
    records: (kind) => engine.featureRecords[kind],
  };
}
