// `voxelize`: checks the mesh and the options, and runs the job on a back end or in a worker.
import { checkBackend } from '../../base/backend.js';
import { checkInteger, checkMembers, checkVec3, invalid } from '../../base/check.js';
import { KarstError } from '../../base/error.js';
import { checkSignal, unlessAborted } from '../../base/signal.js';
import { spawnWorker } from '../../base/threads/platform.js';
import { TaskWorker } from '../../base/threads/task-worker.js';
import type { VoxelModel } from '../../volume/model/model.js';
import { MAX_RESOLUTION, MAX_SEEDS } from '../limits.js';
import type { Fill, TriangleMesh, VoxelizeOptions } from '../types.js';
import { voxelizerService } from './build-model.js';
import { checkMesh } from './check-mesh.js';
import { checkPaint } from './check-paint.js';
import type { VoxelizingBackend } from './job.js';
import { loadKernel } from './load-kernel.js';
import workerScript from './voxelize-worker.ts?inline-worker';

export const VOXELIZE_OPTIONS = ['resolution', 'fill', 'backend', 'onProgress', 'signal'];
const DEFAULT_RESOLUTION = 64;

const worker = new TaskWorker(voxelizerService, loadKernel, () => spawnWorker(workerScript));

/**
 * Turns a mesh into a solid that can be stamped. The mesh need not be closed, and is copied at the call.
 *
 * @example
 * ```ts
 * import { loadMesh, voxelize } from 'karst/voxelize';
 *
 * const mesh = await loadMesh('statue.obj');
 * const model = await voxelize(mesh, { resolution: 128, fill: 'shell' });
 * ```
 */
export async function voxelize(mesh: TriangleMesh, options: VoxelizeOptions = {}): Promise<VoxelModel> {
  const { resolution = DEFAULT_RESOLUTION, onProgress } = checkMembers(options, 'options', VOXELIZE_OPTIONS);
  checkResolution(resolution);
  const fill = checkFill(options.fill);
  const backend = checkBackend<VoxelizingBackend>(options.backend, 'voxelize');
  checkCallback(onProgress, 'options.onProgress');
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
  const accelerated = backend && (await unlessAborted(backend.voxelize(job, signal, report), signal));
  const model = accelerated ?? (await worker.run('buildModel', [job], { signal, onProgress: report }));
  report(1);
  if (listenerFailure) throw listenerFailure.error;
  return model;
}

/** Accepts a function, or undefined. */
export function checkCallback(value: unknown, name: string): void {
  if (value !== undefined && typeof value !== 'function') throw invalid(name, 'a function', value);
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
  const { seeds } = checkMembers(fill, 'options.fill', ['seeds']);
  if (!Array.isArray(seeds) || seeds.length === 0) {
    throw invalid('options.fill.seeds', 'an array of at least one point', seeds);
  }
  if (seeds.length > MAX_SEEDS) {
    throw new KarstError('limit', `options.fill.seeds has ${seeds.length} points, past the limit of ${MAX_SEEDS}.`);
  }
  return { seeds: Array.from(seeds, (seed, index) => checkVec3(seed, `options.fill.seeds[${index}]`)) };
}
