// The triangles and vertex attributes of one glTF primitive, plain or compressed by Draco.
import { KarstError, messageOf } from '../../../base/error.js';
import { MAX_TRIANGLES, MAX_VERTICES } from '../../limits.js';
import { fault, type ModelFile, pastLimit } from '../shared/model-file.js';
import { type Accessors, normalize, type Table } from './accessors.js';
import type { GltfBuffers } from './buffers.js';
import type { DracoDecoder, DracoMesh } from './draco.js';
import type { Primitive } from './schema.js';

export interface Geometry {
  positions: Float32Array;
  /** Three vertices for each triangle, all known to be in range. */
  indices: Uint32Array;
  /** One row for each vertex, of one of these widths. */
  attribute(semantic: string, widths: number[]): Promise<Table | undefined>;
}

const TRIANGLES = 4;
const STRIP = 5;
const FAN = 6;
const USEFUL = /^(POSITION|COLOR_0|(TEXCOORD|JOINTS|WEIGHTS)_\d)$/;

/** Points and lines have no surface. */
export const hasSurface = ({ mode = TRIANGLES, attributes }: Primitive): boolean =>
  [TRIANGLES, STRIP, FAN].includes(mode) && attributes.POSITION !== undefined;

export class GeometryReader {
  private draco: Promise<DracoDecoder> | undefined;

  constructor(
    private readonly file: ModelFile,
    private readonly buffers: GltfBuffers,
    private readonly accessors: Accessors,
  ) {}

  async read(primitive: Primitive): Promise<Geometry> {
    const { name } = this.file;
    const { attributes, mode = TRIANGLES } = primitive;
    const dracoIds = primitive.extensions?.KHR_draco_mesh_compression?.attributes;
    const unpacked = dracoIds && (await this.unpack(primitive));
    let vertexCount: number | undefined;
    const attribute = async (semantic: string, widths: number[]): Promise<Table | undefined> => {
      const index = attributes[semantic];
      if (index === undefined) return undefined;
      const table = unpacked?.attributes.get(dracoIds?.[semantic] ?? -1);
      if (!table) return this.accessors.floats(index, widths, vertexCount);
      if (!widths.includes(table.width)) throw fault(name, `its Draco data has ${table.width} values to a ${semantic}`);
      return table;
    };
    const positions = ((await attribute('POSITION', [3])) as Table).values;
    vertexCount = positions.length / 3;

    let corners = unpacked?.indices;
    if (primitive.indices !== undefined) corners ??= await this.accessors.indices(primitive.indices);
    corners ??= new Uint32Array(vertexCount).map((_, vertex) => vertex);
    for (const vertex of corners) {
      if (vertex >= vertexCount)
        throw fault(name, `a triangle uses vertex ${vertex}, but its mesh has ${vertexCount} vertices`);
    }
    this.accessors.reserve(corners.length);
    return { positions, indices: toTriangles(corners, unpacked ? TRIANGLES : mode), attribute };
  }

  private async unpack({ attributes, indices, extensions }: Primitive): Promise<DracoMesh | undefined> {
    const packed = extensions?.KHR_draco_mesh_compression;
    if (!packed) return undefined;
    const bytes = await this.buffers.view(packed.bufferView);
    const wanted = Object.entries(packed.attributes).filter(
      ([semantic]) => USEFUL.test(semantic) && semantic in attributes,
    );
    const declared = Math.max(
      ...[indices ?? attributes.POSITION, attributes.POSITION].map((each) => this.accessors.describe(each).count),
    );
    if (declared > MAX_VERTICES) throw pastLimit(this.file.name, `${MAX_TRIANGLES} triangles`);
    this.draco ??= import('./draco.js').then(({ createDracoDecoder }) => createDracoDecoder());
    const decode = await this.draco;
    let mesh: DracoMesh;
    try {
      const ids = wanted.map(([, id]) => Number(id));
      mesh = decode(bytes, ids, declared, (values) => this.accessors.reserve(values));
    } catch (error) {
      if (error instanceof KarstError) throw error;
      throw fault(
        this.file.name,
        `the Draco data in buffer view ${packed.bufferView} is damaged (${messageOf(error)})`,
      );
    }
    for (const [semantic, id] of wanted) {
      normalize((mesh.attributes.get(Number(id)) as Table).values, this.accessors.describe(attributes[semantic]));
    }
    return mesh;
  }
}

function toTriangles(corners: Uint32Array, mode: number): Uint32Array {
  if (mode === TRIANGLES) return corners.subarray(0, corners.length - (corners.length % 3));
  const indices = new Uint32Array(Math.max(corners.length - 2, 0) * 3);
  for (let triangle = 0; triangle * 3 < indices.length; triangle++) {
    // Every other triangle of a strip runs backwards.
    const swap = mode === STRIP ? triangle % 2 : 0;
    indices[triangle * 3] = corners[mode === FAN ? 0 : triangle];
    indices[triangle * 3 + 1] = corners[triangle + 1 + swap];
    indices[triangle * 3 + 2] = corners[triangle + 2 - swap];
  }
  return indices;
}
