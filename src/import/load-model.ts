import { checkObject } from '../base/check.js';
import { type ErrorCode, KarstError } from '../base/error.js';
import { runInSlices } from '../base/threads/steps.js';
import { readModel } from '../volume/model/encoding.js';
import type { VoxelModel } from '../volume/model/model.js';
import { readMesh } from './formats/load-mesh.js';
import type { ModelFile } from './formats/model-file.js';
import { LOAD_OPTIONS, openFile } from './formats/open-file.js';
import { readVox } from './formats/vox/read-vox.js';
import type { LoadOptions, Source, VoxelizeOptions } from './types.js';
import { checkCallback } from './voxelizer/check-options.js';
import { VOXELIZE_OPTIONS, voxelize } from './voxelizer/voxelize.js';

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
