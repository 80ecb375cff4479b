import type { PackedMesh } from '../../kernels/kernel.js';
import type { Chunk } from './chunk.js';

export type MeshArrays = Omit<Chunk, 'id' | 'lod' | 'origin' | 'size'>;

/** Views of the one buffer, which crosses between threads without a copy. */
export function unpackMesh({ buffer, vertexCount: count }: PackedMesh): MeshArrays {
  const indexCount = (buffer.byteLength - count * 33) / 2;
  return {
    positions: new Float32Array(buffer, 0, count * 3),
    normals: new Float32Array(buffer, count * 12, count * 3),
    colors: new Uint8Array(buffer, count * 24, count * 4),
    shading: new Uint8Array(buffer, count * 28, count * 4),
    indices: new Uint16Array(buffer, count * 32, indexCount),
    materials: new Uint8Array(buffer, count * 32 + indexCount * 2, count),
  };
}
