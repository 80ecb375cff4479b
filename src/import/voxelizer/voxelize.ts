import { checkBackend } from '../../base/backend.js';
import { checkMembers } from '../../base/check.js';
import { checkSignal, unlessAborted } from '../../base/signal.js';
import { spawnWorker } from '../../base/threads/platform.js';
import { TaskWorker } from '../../base/threads/task-worker.js';
import type { VoxelModel } from '../../volume/model/model.js';
import type { TriangleMesh, VoxelizeOptions } from '../types.js';
import type { VoxelizingBackend } from './backend.js';
import { checkMesh } from './check-mesh.js';
import { checkCallback, checkFill, checkResolution } from './check-options.js';
import { checkPaint } from './check-paint.js';
import { loadKernel } from './load-kernel.js';
import { voxelizerService } from './service.js';
import workerScript from './voxelize-worker.ts?inline-worker';

export const VOXELIZE_OPTIONS = ['resolution', 'fill', 'backend', 'onProgress', 'signal'];
const DEFAULT_RESOLUTION = 64;

const worker = new TaskWorker(voxelizerService, loadKernel, () => spawnWorker(workerScript));

/** Turns a mesh into a solid that can be stamped. The mesh need not be closed, and is copied at the call. */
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
