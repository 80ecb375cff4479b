import { compileTerrain } from '../compiler/compile.js';
import { checkBackend } from '../core/backend.js';
import { checkBytes } from '../core/bytes.js';
import { checkFinite, checkInteger, checkNotNegative, checkObject, invalid } from '../core/check.js';
import { KarstError } from '../core/error.js';
import { clamp } from '../core/geometry.js';
import { checkVoxelSize, MAX_WORKERS } from '../core/limits.js';
import { checkSignal, throwIfAborted, unlessAborted } from '../core/signal.js';
import { checkTerrain } from '../field/terrain.js';
import { type Image, Kernel } from '../kernels/kernel.js';
import { kernelModule } from '../kernels/module.js';
import { FieldSampler } from '../query/field-sampler.js';
import { NEW_WORLD } from '../save/archive.js';
import { type Description, describe } from '../save/description.js';
import { loadDescription, loadState, type Saved } from '../save/load.js';
import { unpackRecords } from '../save/records.js';
import { checkStore, Lease } from '../save/store.js';
import { terrains } from '../terrains/index.js';
import workerScript from '../worker.ts?inline-worker';
import type { MeshingBackend } from '../workers/accelerator.js';
import { coreCount, nextTask, spawnWorker, type WorkerLike } from '../workers/platform.js';
import { Engine } from './engine.js';
import { Saves } from './saves.js';
import type { World, WorldOptions } from './types.js';
import { RunningWorld } from './world.js';

const DEFAULT_UNDO_MEMORY = 128 * 2 ** 20;

/** One core is left to the game. Two workers at least, so that one is free for edits. */
const defaultWorkerCount = (): number => clamp(coreCount() - 1, 2, 8);

/** What a world starts from. */
interface Plan {
  readonly description: Description;
  readonly image: Image;
  readonly saved: Saved | null;
}

interface Settings {
  readonly workers: number;
  readonly undoMemory: number;
  readonly signal: AbortSignal | undefined;
  readonly backend: MeshingBackend | null;
  createWorker(): WorkerLike;
}

function checkSettings(options: WorldOptions): Settings {
  const { workers = defaultWorkerCount(), undoMemory = DEFAULT_UNDO_MEMORY, signal } = options;
  const { createWorker = () => spawnWorker(workerScript) } = options;
  if (typeof createWorker !== 'function') throw invalid('createWorker', 'a function', createWorker);
  return {
    workers: checkInteger(workers, 'workers', 0, MAX_WORKERS),
    undoMemory: undoMemory === Infinity ? undoMemory : checkNotNegative(undoMemory, 'undoMemory'),
    signal: checkSignal(signal),
    backend: checkBackend<MeshingBackend>(options.backend, 'accelerate'),
    createWorker,
  };
}

function planNew({ seed = 0, voxelSize = 1, terrain: described = terrains.alpine() }: WorldOptions): Plan {
  const terrain = checkTerrain(described);
  const image = compileTerrain(terrain, checkFinite(seed, 'seed'), checkVoxelSize(voxelSize));
  return { description: describe(seed, voxelSize, terrain), image, saved: null };
}

function planSaved(saved: Saved): Plan {
  return loadDescription(saved, (description) => {
    const { terrain, seed, voxelSize } = description;
    return { description, image: compileTerrain(terrain, seed, voxelSize), saved };
  });
}

function planSnapshot(snapshot: Uint8Array): Plan {
  const name = 'The snapshot';
  return planSaved({ name, records: unpackRecords(checkBytes(snapshot, 'snapshot'), name) });
}

async function start(
  { description, image, saved }: Plan,
  settings: Settings,
  lease: Lease | null,
  storeIsEmpty: boolean,
): Promise<World> {
  const { terrain, seed, voxelSize } = description;
  const { signal } = settings;
  const module = await kernelModule();
  throwIfAborted(signal);
  const engine = new Engine(new Kernel(module, image), module, settings.createWorker, settings.undoMemory);
  try {
    const loading = [
      engine.pool.start(settings.workers),
      saved ? loadState(saved, terrain.lastMaterial, signal) : NEW_WORLD,
      engine.backends.use(settings.backend, description).catch((error: KarstError) => error),
    ] as const;
    const [, state, refusal] = await unlessAborted(Promise.all(loading), signal);
    if (saved) engine.resume(state.revision, state.edits);
    const saves = new Saves(engine, { description, records: saved?.records ?? new Map(), state, lease, storeIsEmpty });
    // Only from the next task on can the game be listening.
    if (refusal) void nextTask().then(() => engine.events.emit('error', refusal));
    return new RunningWorld(engine, description, new FieldSampler(module, seed, voxelSize), saves);
  } catch (error) {
    await engine.close();
    throw error;
  }
}

export async function createWorld(options: WorldOptions = {}): Promise<World> {
  const settings = checkSettings(checkObject(options, 'The world options'));
  const { snapshot, store } = options;
  const plan = snapshot === undefined ? planNew(options) : planSnapshot(snapshot);
  if (store === undefined) return start(plan, settings, null, false);

  const lease = await Lease.take(checkStore(store), settings.signal);
  try {
    const records = await unlessAborted(lease.read(), settings.signal);
    if (records.size === 0) return await start(plan, settings, lease, true);
    if (plan.saved) {
      const remedy = 'A snapshot goes only into an empty store: choose another, or delete this one first.';
      throw new KarstError('invalid-argument', `${lease.name} holds a world already. ${remedy}`);
    }
    return await start(planSaved({ name: lease.name, records }), settings, lease, false);
  } catch (error) {
    await lease.release().catch(() => {});
    throw error;
  }
}
