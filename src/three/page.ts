import { Box3, BufferAttribute, BufferGeometry, Vector3 } from 'three';
import type { Vec3 } from '../core/geometry.js';
import type { Chunk } from '../mesh/chunk.js';
import { FreeList } from './free-list.js';

export const PAGE_CHUNKS = 256;
/** Just few enough for 16-bit indices. A page takes 3.3 MB, so making one costs a frame little. */
const PAGE_VERTICES = 65_000;
const PAGE_INDICES = 360_000;
/** A renderer clears only the ranges of the attributes that it draws with; those of the others would pile up. */
const MAX_UPDATE_RANGES = 32;

/** three takes vertex colours as linear, where 8 bits would band the dark ones. */
const SRGB_TO_LINEAR = Uint16Array.from({ length: 256 }, (_, byte) => {
  const value = byte / 255;
  return Math.round(65535 * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
});

export type ChunkContent = Omit<Chunk, 'id' | 'lod' | 'size'>;

export const vertexCountOf = (chunk: ChunkContent): number => chunk.positions.length / 3;
/** WebGPU writes four bytes at a time. */
const roomFor = (indexCount: number): number => indexCount + (indexCount & 1);

/** A chunk's place in a page. */
export interface Slot {
  readonly firstVertex: number;
  readonly vertexCount: number;
  readonly firstIndex: number;
  readonly indexCount: number;
  /** What the positions, and so the bounds, are measured from: the chunk's origin, rounded to the grid. */
  readonly origin: Vector3;
  readonly bounds: Box3;
}

/** Buffers that chunks share. A chunk never moves: a new one goes in the first gap that holds it. */
export class Page extends BufferGeometry {
  chunkCount = 0;
  private readonly freeVertices: FreeList;
  private readonly freeIndices: FreeList;

  /** The page is made large enough for `first`. `grid` is a power of two, in metres. */
  constructor(
    first: ChunkContent,
    private readonly grid: number,
    { leastVertices = PAGE_VERTICES, leastIndices = PAGE_INDICES } = {},
  ) {
    super();
    const vertices = Math.max(leastVertices, vertexCountOf(first));
    const indices = Math.max(leastIndices, roomFor(first.indices.length));
    this.freeVertices = new FreeList(vertices);
    this.freeIndices = new FreeList(indices);
    this.setAttribute('position', new BufferAttribute(new Float32Array(3 * vertices), 3));
    this.setAttribute('normal', new BufferAttribute(new Float32Array(3 * vertices), 3));
    this.setAttribute('color', new BufferAttribute(new Uint16Array(4 * vertices), 4, true));
    this.setAttribute('materialIndex', new BufferAttribute(new Float32Array(vertices), 1));
    this.setAttribute('shading', new BufferAttribute(new Uint8Array(4 * vertices), 4, true));
    this.setIndex(new BufferAttribute(new (vertices > 65_535 ? Uint32Array : Uint16Array)(indices), 1));
  }

  fits(chunk: ChunkContent): boolean {
    return (
      this.chunkCount < PAGE_CHUNKS &&
      this.freeVertices.has(vertexCountOf(chunk)) &&
      this.freeIndices.has(roomFor(chunk.indices.length))
    );
  }

  insert(chunk: ChunkContent): Slot {
    const [vertexCount, indexCount] = [vertexCountOf(chunk), chunk.indices.length];
    const firstVertex = this.freeVertices.take(vertexCount);
    const firstIndex = this.freeIndices.take(roomFor(indexCount));
    this.chunkCount++;
    const open = <Items>(name: string): Items =>
      openRange(this.attributes[name] as BufferAttribute, firstVertex, vertexCount) as Items;

    // The origin's fine bits move into the positions. What is left fits a float32 at any distance from the camera, so
    // the GPU rounds origin + position only once, and two chunks get the same bits for a vertex that they share.
    const origin = new Vector3().copy(chunk.origin).divideScalar(this.grid).round().multiplyScalar(this.grid);
    const bounds = writePositions(open('position'), chunk.positions, new Vector3().copy(chunk.origin).sub(origin));
    writeColors(open('color'), chunk.colors);
    open<Float32Array>('normal').set(chunk.normals);
    open<Float32Array>('materialIndex').set(chunk.materials);
    open<Uint8Array>('shading').set(chunk.shading);
    const indices = openRange(this.index as BufferAttribute, firstIndex, roomFor(indexCount));
    writeIndices(indices as Chunk['indices'], chunk.indices, firstVertex);
    return { firstVertex, vertexCount, firstIndex, indexCount, origin, bounds };
  }

  erase({ firstVertex, vertexCount, firstIndex, indexCount }: Slot): void {
    this.freeVertices.give(firstVertex, vertexCount);
    this.freeIndices.give(firstIndex, roomFor(indexCount));
    this.chunkCount--;
  }
}

/** Marks some items for upload, and returns them to be written. */
function openRange(attribute: BufferAttribute, first: number, count: number): unknown {
  const { array, itemSize, updateRanges } = attribute;
  if (updateRanges.length >= MAX_UPDATE_RANGES) {
    const start = Math.min(...updateRanges.map((range) => range.start));
    const end = Math.max(...updateRanges.map((range) => range.start + range.count));
    attribute.clearUpdateRanges();
    attribute.addUpdateRange(start, end - start);
  }
  attribute.addUpdateRange(first * itemSize, count * itemSize);
  attribute.needsUpdate = true;
  return array.subarray(first * itemSize, (first + count) * itemSize);
}

/** Returns their bounds. */
function writePositions(target: Float32Array, source: Float32Array, shift: Vec3): Box3 {
  const bounds = new Box3();
  for (const [axis, name] of (['x', 'y', 'z'] as const).entries()) {
    const offset = shift[name];
    let low = Infinity;
    let high = -Infinity;
    for (let i = axis; i < source.length; i += 3) {
      const value = source[i] + offset;
      target[i] = value;
      if (value < low) low = value;
      if (value > high) high = value;
    }
    bounds.min[name] = low;
    bounds.max[name] = high;
  }
  return bounds;
}

function writeColors(target: Uint16Array, source: Uint8Array): void {
  for (let i = 0; i < source.length; i += 4) {
    target[i] = SRGB_TO_LINEAR[source[i]];
    target[i + 1] = SRGB_TO_LINEAR[source[i + 1]];
    target[i + 2] = SRGB_TO_LINEAR[source[i + 2]];
    target[i + 3] = source[i + 3] * 257;
  }
}

function writeIndices(target: Chunk['indices'], source: Chunk['indices'], firstVertex: number): void {
  for (let i = 0; i < source.length; i++) target[i] = source[i] + firstVertex;
}
