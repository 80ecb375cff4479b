// KHR_draco_mesh_compression. This file is imported only when a model needs it, since it carries the decoder.
import { createDecoderModule, wasmBase64 } from 'virtual:draco-decoder';
import type { DecoderModule } from 'draco3dgltf';
import { fromBase64 } from '../../../base/bytes.js';
import type { Table } from './accessors.js';

export interface DracoMesh {
  indices: Uint32Array;
  /** The attributes, by Draco's id. Integers are not yet normalized. */
  attributes: Map<number, Table>;
}

/** Its errors do not name the model. `reserve` is called with each count of values before they are allocated. */
export type DracoDecoder = (
  bytes: Uint8Array,
  ids: number[],
  declaredCorners: number,
  reserve: (values: number) => void,
) => DracoMesh;

/** The decoder allocates for whatever counts it reads, so its memory is held to what the mesh could need. */
const BASE_HEAP_BYTES = 32 << 20;
const HEAP_BYTES_PER_CORNER = 256;
/** A flat, regular grid packs hundreds of triangles into a byte. */
const HEAP_BYTES_PER_INPUT_BYTE = 1 << 18;
const MAX_HEAP_BYTES = 2 * 1024 * 1024 * 1024;

/** Each file gets its own instance: its memory never shrinks, and damaged data can leave it unusable. */
export async function createDracoDecoder(): Promise<DracoDecoder> {
  let heapLimit = BASE_HEAP_BYTES;
  const settings = { wasmBinary: fromBase64(wasmBase64), printErr: () => undefined };
  const draco = await createDecoderModule(settings, () => Math.min(heapLimit, MAX_HEAP_BYTES));
  return (bytes, ids, declaredCorners, reserve) => {
    const needed = Math.min(declaredCorners * HEAP_BYTES_PER_CORNER, bytes.length * HEAP_BYTES_PER_INPUT_BYTE);
    heapLimit = Math.max(heapLimit, BASE_HEAP_BYTES + needed);
    try {
      return decode(draco, bytes, ids, reserve);
    } catch (error) {
      throw error instanceof WebAssembly.RuntimeError ? new Error('it counts more than it can hold') : error;
    }
  };
}

function decode(draco: DecoderModule, bytes: Uint8Array, ids: number[], reserve: (values: number) => void): DracoMesh {
  const decoder = new draco.Decoder();
  const buffer = new draco.DecoderBuffer();
  const mesh = new draco.Mesh();
  /** Copies out the 32-bit values that `write` puts into the decoder's memory. */
  const take = (count: number, write: (byteLength: number, pointer: number) => void): ArrayBuffer => {
    reserve(count);
    const pointer = draco._malloc(count * 4);
    if (pointer === 0) throw new Error('it needs too much memory');
    write(count * 4, pointer);
    const copy = draco.HEAPU8.slice(pointer, pointer + count * 4).buffer;
    draco._free(pointer);
    return copy;
  };
  try {
    buffer.Init(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length), bytes.length);
    const status = decoder.DecodeBufferToMesh(buffer, mesh);
    if (!status.ok()) throw new Error(status.error_msg());
    const indices = take(mesh.num_faces() * 3, (size, pointer) => decoder.GetTrianglesUInt32Array(mesh, size, pointer));
    const attributes = new Map<number, Table>();
    for (const id of ids) {
      const attribute = decoder.GetAttributeByUniqueId(mesh, id);
      if ((attribute as { ptr?: number }).ptr === 0) throw new Error(`it has no attribute ${id}`);
      const width = attribute.num_components();
      const values = take(mesh.num_points() * width, (size, pointer) =>
        decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco.DT_FLOAT32, size, pointer),
      );
      attributes.set(id, { values: new Float32Array(values), width });
    }
    return { indices: new Uint32Array(indices), attributes };
  } finally {
    for (const object of [mesh, buffer, decoder]) draco.destroy(object);
  }
}
