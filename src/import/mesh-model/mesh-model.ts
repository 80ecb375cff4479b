import { checkChoice, checkMembers } from '../../base/check.js';
import { checkSignal } from '../../base/signal.js';
import { runInSlices } from '../../base/threads/steps.js';
import { kernelModule } from '../../kernels/module.js';
import { checkModel } from '../../volume/model/check.js';
import type { VoxelModel } from '../../volume/model/model.js';
import type { TriangleMesh } from '../types.js';
import { blockyMesh } from './blocky.js';
import { smoothMesh } from './smooth.js';

export interface MeshModelOptions {
  /** 'smooth' (default) is a closed surface between the samples; 'blocky' is a cube for each solid one. */
  style?: 'smooth' | 'blocky';
  signal?: AbortSignal;
}

/** A model's surface, in its own units, with normals and any colours. It works in short slices, so frames keep coming. */
export async function meshModel(model: VoxelModel, options: MeshModelOptions = {}): Promise<TriangleMesh> {
  const data = checkModel(model, 'model');
  const { style = 'smooth', signal } = checkMembers(options, 'options', ['style', 'signal']);
  checkChoice(style, 'options.style', ['smooth', 'blocky']);
  checkSignal(signal);
  return runInSlices(style === 'blocky' ? blockyMesh(data) : smoothMesh(data, await kernelModule()), signal);
}
