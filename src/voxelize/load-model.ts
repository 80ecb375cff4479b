import { checkObject } from '../core/check.js';
import { type ErrorCode, KarstError } from '../core/error.js';
import { readModel } from '../model/encoding.js';
import type { VoxelModel } from '../model/model.js';
import { checkCallback } from './check-options.js';
import { readMesh } from './load/load-mesh.js';
import type { ModelFile } from './load/model-file.js';
import { LOAD_OPTIONS, openFile } from './load/open-file.js';
import { readVox } from './load/vox/read-vox.js';
import { runInSlices } from './steps.js';
import type { LoadOptions, Source, VoxelizeOptions } from './types.js';
import { VOXELIZE_OPTIONS, voxelize } from './voxelize.js';

const MODEL_OPTIONS = [...new Set([...LOAD_OPTIONS, ...VOXELIZE_OPTIONS])];

async function voxelizeFile(file: ModelFile, options: VoxelizeOptions): Promise<VoxelModel> {
  const { resolution, fill, backend, onProgress, signal } = options;
  const mesh = await readMesh(file);
  try {
    return await voxelize(mesh, { resolution, fill, backend, onProgress, signal });
  } catch (cause) {
    if (!(cause instanceof KarstError) || cause.code === 'aborted') throw cause;
    throw new KarstError(cause.code as ErrorCode, `${file.name}: ${cause.message}`, { cause });
  }
}

/**
 * Any supported file to a model. A mesh is voxelized. A .vox keeps its cells, one unit each, and an encoded model is
 * returned as it was saved, so `resolution` and `fill` do not apply to them.
 */
export async function loadModel(source: Source, options: LoadOptions & VoxelizeOptions = {}): Promise<VoxelModel> {
  const { onProgress } = checkObject(options, 'options');
  checkCallback(onProgress, 'options.onProgress');
  const file = await openFile(source, options, MODEL_OPTIONS);
  if (file.format !== 'vox' && file.format !== 'karst') return voxelizeFile(file, options);
  const model =
    file.format === 'vox'
      ? await runInSlices(readVox(file), file.signal, onProgress)
      : readModel(file.bytes, file.name);
  onProgress?.(1);
  return model;
}
