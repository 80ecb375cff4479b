// Turns a voxel model back into triangles.
import { checkChoice, checkMembers } from '../../base/check.js';
import { checkSignal } from '../../base/signal.js';
import { runInSlices, type Steps } from '../../base/threads/steps.js';
import { compileTerrain } from '../../generate/compiler/compile.js';
import { checkTerrain } from '../../generate/field/terrain.js';
import { Kernel } from '../../kernels/kernel.js';
import { kernelModule } from '../../kernels/module.js';
import { BAND } from '../../volume/block.js';
import { checkModel } from '../../volume/model/check.js';
import type { ModelData, VoxelModel } from '../../volume/model/model.js';
import { hasColors } from '../../volume/model/samples.js';
import type { TriangleMesh } from '../types.js';
import { blockyMesh } from './blocky.js';
import { surfacePlaces, weldChunks } from './weld-chunks.js';

export interface MeshModelOptions {
  /** 'smooth' (default) is a closed surface between the samples; 'blocky' is a cube for each solid one. */
  style?: 'smooth' | 'blocky';
  signal?: AbortSignal;
}

/**
 * Builds the surface of a model, in the model's units, with normals and any colours. It works in short slices, so
 * frames keep coming.
 *
 * @example
 * ```ts
 * import { loadModel, meshModel } from 'karst/voxelize';
 *
 * const model = await loadModel('castle.vox');
 * const { positions, indices } = await meshModel(model, { style: 'blocky' });
 * ```
 */
export async function meshModel(model: VoxelModel, options: MeshModelOptions = {}): Promise<TriangleMesh> {
  const data = checkModel(model, 'model');
  const { style = 'smooth', signal } = checkMembers(options, 'options', ['style', 'signal']);
  checkChoice(style, 'options.style', ['smooth', 'blocky']);
  checkSignal(signal);
  return runInSlices(style === 'blocky' ? blockyMesh(data) : smoothMesh(data, await kernelModule()), signal);
}

const EMPTY_AIR = { density: BAND, materials: [{ name: 'plain', color: 0xffffff }] };

function* smoothMesh(model: ModelData, module: WebAssembly.Module): Steps<TriangleMesh> {
  const kernel = new Kernel(module, compileTerrain(checkTerrain(EMPTY_AIR), 0, 1));
  const { positions, normals, colors, indices } = yield* weldChunks(kernel, model.blocks, surfacePlaces(model.blocks));
  const { origin, voxelSize } = model;
  const start = [origin.x, origin.y, origin.z];
  for (let i = 0; i < positions.length; i++) positions[i] = start[i % 3] + positions[i] * voxelSize;
  const mesh = { positions, normals, indices: new Uint32Array(indices) };
  return hasColors(model.blocks) ? { ...mesh, colors } : mesh;
}
