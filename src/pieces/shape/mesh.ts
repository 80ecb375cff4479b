// One closed mesh of a model, in its voxels: the terrain mesher's chunks, welded.

import { DUG } from '../../edit/support/lift.js';
import { ALL, blockKey, forEachCorner } from '../../edit/support/rows.js';
import type { Kernel } from '../../kernels/kernel.js';
import { type MeshArrays, unpackMesh } from '../../mesh/unpack.js';
import { orAir } from '../../model/samples.js';
import { BLOCK_SIDE, materialIn, NO_MATERIAL, sampleIndex } from '../../storage/block.js';
import { type Octree, OctreeReader } from '../../storage/octree.js';
import { type Bricks, bricksOf } from '../bricks.js';

interface Place {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** Of the eight blocks that its cells read. */
  fullBlocks: number;
}

function surfacePlaces(bricks: Bricks): Place[] {
  const places = new Map<number, Place>();
  for (const { box, rows } of bricks.values()) {
    forEachCorner({ ...box, minX: box.minX - 1, minY: box.minY - 1, minZ: box.minZ - 1 }, (x, y, z) => {
      const place = places.get(blockKey(x, y, z)) ?? { x, y, z, fullBlocks: 0 };
      if (rows === ALL) place.fullBlocks++;
      places.set(blockKey(x, y, z), place);
    });
  }
  return [...places.values()].filter(({ fullBlocks }) => fullBlocks < 8);
}

/** The fourth shading byte, from the air end of the vertex's edge. */
function makingAt(reader: OctreeReader, u: number, v: number, w: number): number {
  const step = orAir(reader.distance(Math.floor(u), Math.floor(v), Math.floor(w))) < 0 ? Math.ceil : Math.floor;
  const [x, y, z] = [step(u) | 0, step(v) | 0, step(w) | 0];
  const mark = materialIn(reader.block(x, y, z), sampleIndex(x, y, z));
  return mark === NO_MATERIAL ? 0 : mark === DUG ? 255 : 254;
}

/** `kernel` is over empty air, with voxels of 1. */
export function meshOf(kernel: Kernel, blocks: Octree, working: () => void): MeshArrays {
  const chunks = surfacePlaces(bricksOf(kernel, blocks)).flatMap(({ x, y, z }) => {
    working();
    const packed = kernel.meshChunk(blocks, x, y, z, 0, 0);
    return packed ? [{ x, y, z, ...unpackMesh(packed) }] : [];
  });
  const most = chunks.reduce((sum, chunk) => sum + chunk.materials.length, 0);
  const indexCount = chunks.reduce((sum, chunk) => sum + chunk.indices.length, 0);
  const [positions, normals] = [new Float32Array(3 * most), new Float32Array(3 * most)];
  const [colors, shading, materials] = [new Uint8Array(4 * most), new Uint8Array(4 * most), new Uint8Array(most)];
  const indices = most < 2 ** 16 ? new Uint16Array(indexCount) : new Uint32Array(indexCount);
  const reader = new OctreeReader(blocks);
  /** The vertices on the faces of chunks, by their edge. */
  const shared = new Map<number, number>();
  let [count, written] = [0, 0];
  for (const chunk of chunks) {
    const welded = new Uint32Array(chunk.materials.length);
    for (let i = 0; i < welded.length; i++) {
      const x = chunk.x + chunk.positions[3 * i];
      const y = chunk.y + chunk.positions[3 * i + 1];
      const z = chunk.z + chunk.positions[3 * i + 2];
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
      for (let part = 0; part < 3; part++) shading[4 * count + part] = chunk.shading[4 * i + part];
      shading[4 * count + 3] = makingAt(reader, x, y, z);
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

/** In half voxels. */
const KEY_SIDE = 2 ** 17;
const halves = (at: number): number => Math.floor(at) + Math.ceil(at);
const edgeKey = (x: number, y: number, z: number): number => halves(x) + KEY_SIDE * (halves(y) + KEY_SIDE * halves(z));
