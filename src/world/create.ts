import { compileTerrain } from '../compiler/compile.js';
import { checkFinite, checkInteger, checkObject, checkPositive, invalid } from '../core/check.js';
import { abortedError, KarstError } from '../core/error.js';
import { clamp } from '../core/geometry.js';
import { MAX_WORKERS, VOXEL_SIZES } from '../core/limits.js';
import { checkTerrain } from '../field/terrain.js';
import { Kernel } from '../kernels/kernel.js';
import { kernelModule } from '../kernels/module.js';
import { FieldSampler } from '../query/field-sampler.js';
import { terrains } from '../terrains/index.js';
import workerScript from '../worker.ts?inline-worker';
import { coreCount, spawnWorker } from '../workers/platform.js';
import { Engine } from './engine.js';
import type { World, WorldOptions } from './types.js';
import { RunningWorld } from './world.js';

/** One core is left to the game. Two workers at least, so that one is free for edits. */
const defaultWorkerCount = (): number => clamp(coreCount() - 1, 2, 8);

function checkVoxelSize(value: unknown): number {
  const { min, max } = VOXEL_SIZES;
  const voxelSize = checkPositive(value, 'voxelSize');
  if (voxelSize >= min && voxelSize <= max) return voxelSize;
  throw new KarstError('limit', `voxelSize is ${voxelSize} m, outside the limits of ${min} to ${max} m.`);
}

/** Ignoring one of these would quietly lose a player's edits. */
function refuseUnsupported(options: object): void {
  for (const name of ['snapshot', 'store', 'backend']) {
    if ((options as Record<string, unknown>)[name]) {
      throw new KarstError('unsupported', `This version of karst has no \`${name}\` option.`);
    }
  }
}

async function unlessAborted(work: Promise<void>, signal: AbortSignal | undefined): Promise<void> {
  if (!signal) return work;
  let onAbort = (): void => {};
  try {
    await new Promise<void>((resolve, reject) => {
      onAbort = () => reject(abortedError(signal));
      signal.addEventListener('abort', onAbort);
      work.then(resolve, reject);
    });
  } finally {
    signal.removeEventListener('abort', onAbort);
  }
}

export async function createWorld(options: WorldOptions = {}): Promise<World> {
  refuseUnsupported(checkObject(options, 'The world options'));
  const { terrain: described = terrains.alpine(), createWorker = () => spawnWorker(workerScript), signal } = options;
  const { seed = 0, voxelSize = 1, workers = defaultWorkerCount() } = options;
  checkFinite(seed, 'seed');
  checkVoxelSize(voxelSize);
  checkInteger(workers, 'workers', 0, MAX_WORKERS);
  if (typeof createWorker !== 'function') throw invalid('createWorker', 'a function', createWorker);
  if (signal !== undefined && !signal?.addEventListener) throw invalid('signal', 'an AbortSignal', signal);
  const terrain = checkTerrain(described);
  const image = compileTerrain(terrain, seed, voxelSize);

  const module = await kernelModule();
  if (signal?.aborted) throw abortedError(signal);
  const engine = new Engine(new Kernel(module, image), module, createWorker);
  try {
    await unlessAborted(engine.pool.start(workers), signal);
  } catch (error) {
    await engine.close();
    throw error;
  }
  return new RunningWorld(engine, terrain, seed, voxelSize, new FieldSampler(module, seed, voxelSize));
}
