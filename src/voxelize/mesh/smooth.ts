// A model is a volume with no field, so the terrain's mesher takes it as edits in empty air.
import { compileTerrain } from '../../compiler/compile.js';
import { checkTerrain } from '../../field/terrain.js';
import { Kernel } from '../../kernels/kernel.js';
import { unpackMesh } from '../../mesh/unpack.js';
import type { ModelData } from '../../model/model.js';
import { BAND, BLOCK_SIDE, HAS_COLOR } from '../../storage/block.js';
import type { Steps } from '../steps.js';
import type { TriangleMesh } from '../types.js';
import { MeshBuilder } from './builder.js';
import { surfacePlaces } from './places.js';

const EMPTY_AIR = { density: BAND, materials: [{ name: 'plain', color: 0xffffff }] };

export function* smoothMesh(model: ModelData, module: WebAssembly.Module): Steps<TriangleMesh> {
  const kernel = new Kernel(module, compileTerrain(checkTerrain(EMPTY_AIR), 0, 1));
  const builder = new MeshBuilder(model);
  /** The vertices on the faces of chunks, which two or four of them share. */
  const shared = new Map<string, number>();
  const places = surfacePlaces(model.blocks);
  for (const [done, place] of places.entries()) {
    yield done / places.length;
    const packed = kernel.meshChunk(model.blocks, ...place, 0, 0);
    if (!packed) continue;
    const { positions, normals, colors, indices } = unpackMesh(packed);
    const vertices = Array.from({ length: packed.vertexCount }, (_, i) => {
      const point = place.map((low, axis) => low + positions[3 * i + axis]);
      const key = point.some((part) => part % BLOCK_SIDE === 0) ? point.join() : '';
      const color = HAS_COLOR | (colors[4 * i] << 16) | (colors[4 * i + 1] << 8) | colors[4 * i + 2];
      const vertex = shared.get(key) ?? builder.addVertex(point, normals.subarray(3 * i, 3 * i + 3), color);
      if (key) shared.set(key, vertex);
      return vertex;
    });
    for (const index of indices) builder.indices.push(vertices[index]);
  }
  return builder.finish();
}
