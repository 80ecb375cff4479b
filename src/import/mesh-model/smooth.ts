import type { Steps } from '../../base/threads/steps.js';
import { compileTerrain } from '../../generate/compiler/compile.js';
import { checkTerrain } from '../../generate/field/terrain.js';
import { Kernel } from '../../kernels/kernel.js';
import { BAND } from '../../volume/block.js';
import type { ModelData } from '../../volume/model/model.js';
import { hasColors } from '../../volume/model/samples.js';
import type { TriangleMesh } from '../types.js';
import { surfacePlaces } from './places.js';
import { weldChunks } from './weld-chunks.js';

const EMPTY_AIR = { density: BAND, materials: [{ name: 'plain', color: 0xffffff }] };

export function* smoothMesh(model: ModelData, module: WebAssembly.Module): Steps<TriangleMesh> {
  const kernel = new Kernel(module, compileTerrain(checkTerrain(EMPTY_AIR), 0, 1));
  const { positions, normals, colors, indices } = yield* weldChunks(kernel, model.blocks, surfacePlaces(model.blocks));
  const { origin, voxelSize } = model;
  const start = [origin.x, origin.y, origin.z];
  for (let i = 0; i < positions.length; i++) positions[i] = start[i % 3] + positions[i] * voxelSize;
  const mesh = { positions, normals, indices: new Uint32Array(indices) };
  return hasColors(model.blocks) ? { ...mesh, colors } : mesh;
}
