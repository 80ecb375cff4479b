import { checkBackend } from '../core/backend.js';
import { checkInteger, checkObject, checkVec3, invalid } from '../core/check.js';
import { KarstError } from '../core/error.js';
import { checkSignal, unlessAborted } from '../core/signal.js';
import type { VoxelModel } from '../model/model.js';
import { spawnWorker } from '../workers/platform.js';
import type { VoxelizingBackend } from './backend.js';
import { checkMesh } from './check-mesh.js';
import { checkPaint } from './check-paint.js';
import { MAX_RESOLUTION, MAX_SEEDS } from './limits.js';
import { loadKernel } from './load-kernel.js';
import { Runner } from './runner.js';
import type { Fill, TriangleMesh, VoxelizeOptions } from './types.js';
import workerScript from './voxelize-worker.ts?inline-worker';

const DEFAULT_RESOLUTION = 64;

const runner = new Runner(() => spawnWorker(workerScript));

/** Turns a mesh into a solid that can be stamped. The mesh need not be closed, and is copied at the call. */
export async function voxelize(mesh: TriangleMesh, options: VoxelizeOptions = {}): Promise<VoxelModel> {
  const { resolution = DEFAULT_RESOLUTION, onProgress } = checkObject(options, 'options');
  checkResolution(resolution);
  const fill = checkFill(options.fill);
  const backend = checkBackend<VoxelizingBackend>(options.backend, 'voxelize');
  if (onProgress !== undefined && typeof onProgress !== 'function') {
    throw invalid('options.onProgress', 'a function', onProgress);
  }
  const signal = checkSignal(options.signal);
  const job = { ...checkMesh(mesh), paint: checkPaint(mesh), resolution, fill };

  // Reports arrive in the worker's message handler, where an exception would be nobody's to catch.
  let listenerFailure: { error: unknown } | undefined;
  let reported = -1;
  const report = (fraction: number): void => {
    if (fraction <= reported || listenerFailure || signal?.aborted) return;
    reported = fraction;
    try {
      onProgress?.(fraction);
    } catch (error) {
      listenerFailure = { error };
    }
  };
  // A backend finishes its model with the CPU's passes, on this thread.
  if (backend) await loadKernel();
  const accelerated = backend && (await unlessAborted(backend.voxelize(job, signal, report), signal));
  const model = accelerated ?? (await runner.run(job, signal, report));
  report(1);
  if (listenerFailure) throw listenerFailure.error;
  return model;
}

function checkResolution(resolution: number): void {
  if (Number.isInteger(resolution) && resolution > MAX_RESOLUTION) {
    throw new KarstError('limit', `options.resolution is ${resolution}, past the limit of ${MAX_RESOLUTION}.`);
  }
  checkInteger(resolution, 'options.resolution', 1, MAX_RESOLUTION);
}

function checkFill(fill: Fill = 'solid'): Fill {
  if (fill === 'solid' || fill === 'shell') return fill;
  if (typeof fill !== 'object' || fill === null) throw invalid('options.fill', "'solid', 'shell' or { seeds }", fill);
  const { seeds } = fill;
  if (!Array.isArray(seeds) || seeds.length === 0) {
    throw invalid('options.fill.seeds', 'an array of at least one point', seeds);
  }
  if (seeds.length > MAX_SEEDS) {
    throw new KarstError('limit', `options.fill.seeds has ${seeds.length} points, past the limit of ${MAX_SEEDS}.`);
  }
  return { seeds: Array.from(seeds, (seed, index) => checkVec3(seed, `options.fill.seeds[${index}]`)) };
}
