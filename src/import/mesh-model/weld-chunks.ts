// Meshes a model chunk by chunk, and welds the chunks. The terrain's mesher takes the model as edits in empty air.

import type { Steps } from '../../base/threads/steps.js';
import type { Kernel } from '../../kernels/kernel.js';
import { type MeshArrays, unpackMesh } from '../../terrain/chunk.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import { forEachBlock, type Octree } from '../../volume/octree.js';

/** The range of each coordinate in an edge's key, in half voxels. */
const KEY_SIDE = 1 << 17;
/** The share of the progress that meshing takes. Welding takes the rest. */
const MESHING_SHARE = 0.8;

const halves = (at: number): number => Math.floor(at) + Math.ceil(at);
const edgeKey = (x: number, y: number, z: number): number => halves(x) + KEY_SIDE * (halves(y) + KEY_SIDE * halves(z));

/**
 * Joins the chunks at `places` into one mesh, in the model's voxels. `air` is a kernel over empty air, with voxels of
 * 1.
 */
export function* weldChunks(air: Kernel, blocks: Octree, places: readonly BlockCorner[]): Steps<MeshArrays> {
  const chunks: (MeshArrays & { place: BlockCorner })[] = [];
  for (const [done, place] of places.entries()) {
    yield (MESHING_SHARE * done) / places.length;
    const packed = air.meshChunk(blocks, ...place, 0, 0);
    if (packed) chunks.push({ place, ...unpackMesh(packed) });
  }
  const most = chunks.reduce((sum, chunk) => sum + chunk.materials.length, 0);
  const indexCount = chunks.reduce((sum, chunk) => sum + chunk.indices.length, 0);
  const [positions, normals] = [new Float32Array(3 * most), new Float32Array(3 * most)];
  const [colors, shading, materials] = [new Uint8Array(4 * most), new Uint8Array(4 * most), new Uint8Array(most)];
  const indices = most < 0x10000 ? new Uint16Array(indexCount) : new Uint32Array(indexCount);
  /** The vertices on the faces of chunks, by their edge. */
  const shared = new Map<number, number>();
  let [count, written] = [0, 0];
  for (const [done, chunk] of chunks.entries()) {
    yield MESHING_SHARE + ((1 - MESHING_SHARE) * done) / chunks.length;
    const [minX, minY, minZ] = chunk.place;
    const welded = new Uint32Array(chunk.materials.length);
    for (let i = 0; i < welded.length; i++) {
      const x = minX + chunk.positions[3 * i];
      const y = minY + chunk.positions[3 * i + 1];
      const z = minZ + chunk.positions[3 * i + 2];
      if (x % BLOCK_SIDE === 0 || y % BLOCK_SIDE === 0 || z % BLOCK_SIDE === 0) {
        const edge = edgeKey(x, y, z);
        welded[i] = shared.get(edge) ?? count;
        if (welded[i] < count) continue;
        shared.set(edge, count);
      }
      positions[3 * count] = x;
      positions[3 * count + 1] = y;
      positions[3 * count + 2] = z;
      for (let part = 0; part < 3; part++) normals[3 * count + part] = chunk.normals[3 * i + part];
      for (let part = 0; part < 4; part++) colors[4 * count + part] = chunk.colors[4 * i + part];
      for (let part = 0; part < 4; part++) shading[4 * count + part] = chunk.shading[4 * i + part];
      materials[count] = chunk.materials[i];
      welded[i] = count++;
    }
    for (let i = 0; i < chunk.indices.length; i++) indices[written++] = welded[chunk.indices[i]];
  }
  return {
    positions: positions.slice(0, 3 * count),
    normals: normals.slice(0, 3 * count),
    colors: colors.slice(0, 4 * count),
    shading: shading.slice(0, 4 * count),
    materials: materials.slice(0, count),
    indices,
  };
}

export type BlockCorner = readonly [x: number, y: number, z: number];

/** The lowest samples of the blocks whose cells a model's surface can cross: those that vary, and those just below. */
export function surfacePlaces(blocks: Octree): BlockCorner[] {
  const places = new Map<string, BlockCorner>();
  forEachBlock(
    blocks,
    () => true,
    ({ distances }, x, y, z) => {
      if (typeof distances === 'number') return;
      for (let i = 0; i < 8; i++) {
        const place: BlockCorner = [
          x - (i & 1) * BLOCK_SIDE,
          y - ((i >> 1) & 1) * BLOCK_SIDE,
          z - (i >> 2) * BLOCK_SIDE,
        ];
        places.set(place.join(), place);
      }
    },
  );
  return [...places.values()];
}
