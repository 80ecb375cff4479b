// Turns accessors into plain arrays, whether they are interleaved, quantized or sparse.
import { show } from '../../../base/check.js';
import { MAX_VERTICES } from '../../limits.js';
import { cached } from '../shared/collections.js';
import { fault, type ModelFile, pastLimit } from '../shared/model-file.js';
import type { GltfBuffers } from './buffers.js';
import { type Accessor, type Gltf, isCount, itemOf } from './schema.js';

export interface Table<List = Float32Array> {
  values: List;
  /** Values to a row. */
  width: number;
}

interface Component {
  bytes: number;
  /** The value that stands for 1 when normalized. */
  one: number;
  read(view: DataView, at: number): number;
}

const COMPONENTS = new Map<number, Component>([
  [5120, { bytes: 1, one: 127, read: (view, at) => view.getInt8(at) }],
  [5121, { bytes: 1, one: 255, read: (view, at) => view.getUint8(at) }],
  [5122, { bytes: 2, one: 32_767, read: (view, at) => view.getInt16(at, true) }],
  [5123, { bytes: 2, one: 65_535, read: (view, at) => view.getUint16(at, true) }],
  [5125, { bytes: 4, one: 0xffffffff, read: (view, at) => view.getUint32(at, true) }],
  [5126, { bytes: 4, one: 1, read: (view, at) => view.getFloat32(at, true) }],
]);
const INDEX_COMPONENTS = [5121, 5123, 5125];
const WIDTHS = new Map(Object.entries({ SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 }));

/** Accessors may overlap, so a small file could ask for the same bytes any number of times. */
const MAX_VALUES = 12 * MAX_VERTICES;

/** Maps the integers of a normalized accessor to −1 … 1, in place. */
export function normalize(values: Float32Array, { normalized, componentType }: Accessor): void {
  const one = COMPONENTS.get(componentType)?.one ?? 1;
  if (normalized && one > 1) for (let i = 0; i < values.length; i++) values[i] = Math.max(values[i] / one, -1);
}

export class Accessors {
  private readonly floatTables = new Map<number, Promise<Table>>();
  private readonly indexTables = new Map<number, Promise<Table<Uint32Array>>>();
  private valuesRead = 0;

  constructor(
    private readonly file: ModelFile,
    private readonly json: Gltf,
    private readonly buffers: GltfBuffers,
  ) {}

  describe(index: number | undefined): Accessor {
    const accessor = itemOf(this.file.name, 'accessor', this.json.accessors, index);
    if (!isCount(accessor.count))
      throw fault(this.file.name, `accessor ${index} has the count ${show(accessor.count)}`);
    return accessor;
  }

  /** Reads an accessor as floats. The result is cached, so do not change it. `rows` is the count that it must have. */
  async floats(index: number, widths: number[], rows?: number): Promise<Table> {
    const accessor = this.describe(index);
    if (!widths.includes(WIDTHS.get(accessor.type) ?? 0)) {
      throw fault(this.file.name, `accessor ${index} has the type ${show(accessor.type)}, which does not suit its use`);
    }
    if (rows !== undefined && accessor.count !== rows) {
      throw fault(this.file.name, `accessor ${index} counts ${accessor.count} where ${rows} are needed`);
    }
    return cached(this.floatTables, index, async () => {
      const table = await this.read(index, Float32Array, rows);
      normalize(table.values, accessor);
      return table;
    });
  }

  async indices(index: number): Promise<Uint32Array> {
    const { type, componentType } = this.describe(index);
    if (type !== 'SCALAR' || !INDEX_COMPONENTS.includes(componentType)) {
      throw fault(this.file.name, `accessor ${index} is used for indices, but does not hold unsigned integers`);
    }
    return (await cached(this.indexTables, index, () => this.read(index, Uint32Array))).values;
  }

  /** Counts values that are about to be allocated against the limit. */
  reserve(values: number): void {
    this.valuesRead += values;
    if (this.valuesRead > MAX_VALUES) throw pastLimit(this.file.name, `${MAX_VALUES} values in its accessors`);
  }

  private async read<List extends Float32Array | Uint32Array>(
    index: number,
    ListType: new (length: number) => List,
    knownRows = 0,
  ): Promise<Table<List>> {
    const { name, bytes } = this.file;
    const { bufferView, byteOffset, componentType, count, type, sparse } = this.describe(index);
    const width = WIDTHS.get(type) ?? 1;
    const layout = { componentType, count, width };
    const dense =
      bufferView === undefined ? undefined : await this.locate(index, { bufferView, byteOffset, ...layout });
    // With no buffer view it starts as zeros, and nothing else bounds its count.
    if (!dense && count > Math.max(knownRows, bytes.length)) {
      throw fault(name, `accessor ${index} counts ${count}, which the file is too small to hold`);
    }
    this.reserve(count * width);
    const values = new ListType(count * width);
    for (let row = 0; dense && row < count; row++) {
      for (let i = 0; i < width; i++) values[row * width + i] = dense(row, i);
    }
    if (!sparse) return { values, width };

    if (!isCount(sparse.count) || sparse.count > count) throw fault(name, `accessor ${index} has a wrong sparse count`);
    const rowAt = await this.locate(index, { ...sparse.indices, count: sparse.count, width: 1 });
    const valueAt = await this.locate(index, { ...sparse.values, ...layout, count: sparse.count });
    for (let entry = 0; entry < sparse.count; entry++) {
      const row = rowAt(entry, 0);
      if (!isCount(row) || row >= count) throw fault(name, `accessor ${index} replaces entry ${row}, but has ${count}`);
      for (let i = 0; i < width; i++) values[row * width + i] = valueAt(entry, i);
    }
    return { values, width };
  }

  /** Checks that the rows lie within their buffer view, and returns the way to read them. */
  private async locate(
    index: number,
    layout: { bufferView: number; byteOffset?: number; componentType: number; count: number; width: number },
  ): Promise<(row: number, column: number) => number> {
    const { name } = this.file;
    const { bufferView, byteOffset = 0, componentType, count, width } = layout;
    const component = COMPONENTS.get(componentType);
    if (!component) throw fault(name, `accessor ${index} has the unknown component type ${show(componentType)}`);
    const bytes = await this.buffers.view(bufferView);
    const rowBytes = width * component.bytes;
    const stride = this.json.bufferViews?.[bufferView].byteStride || rowBytes;
    if (!isCount(byteOffset) || !isCount(stride) || stride < rowBytes) {
      throw fault(name, `accessor ${index} has a wrong offset or stride`);
    }
    if (byteOffset + (count - 1) * stride + rowBytes > bytes.length) {
      throw fault(name, `accessor ${index} counts ${count}, which buffer view ${bufferView} is too small to hold`);
    }
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    return (row, column) => component.read(view, byteOffset + row * stride + column * component.bytes);
  }
}
