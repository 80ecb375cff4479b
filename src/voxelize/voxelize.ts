import { checkInteger, checkObject, invalid } from '../core/check.js';
import { KarstError } from '../core/error.js';
import type { VoxelModel } from '../model/model.js';
import { spawnWorker } from '../workers/platform.js';
import { checkMesh } from './check-mesh.js';
import { MAX_RESOLUTION } from './limits.js';
import { Runner } from './runner.js';
import { checkSignal } from './steps.js';
import type { TriangleMesh, VoxelizeOptions } from './types.js';
import workerScript from './voxelize-worker.ts?inline-worker';

const DEFAULT_RESOLUTION = 64;

const runner = new Runner(() => spawnWorker(workerScript));

/** Turns a mesh into a solid that can be stamped. The mesh need not be closed, and is copied at the call. */
export async function voxelize(mesh: TriangleMesh, options: VoxelizeOptions = {}): Promise<VoxelModel> {
  const { resolution = DEFAULT_RESOLUTION, onProgress } = checkObject(options, 'options');
  checkResolution(resolution);
  refuseUnsupported(options);
  if (onProgress !== undefined && typeof onProgress !== 'function') {
    throw invalid('options.onProgress', 'a function', onProgress);
  }
  const signal = checkSignal(options.signal);
  const job = { ...checkMesh(mesh), resolution };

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
  const model = await runner.run(job, signal, report);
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

function refuseUnsupported({ fill, backend }: { fill?: unknown; backend?: unknown }): void {
  if (fill !== undefined && fill !== 'solid') {
    throw new KarstError('unsupported', "options.fill can only be 'solid' in this version of karst.");
  }
  if (backend !== undefined && backend !== null) {
    throw new KarstError('unsupported', 'This version of karst voxelizes on the CPU only. Leave out options.backend.');
  }
}
