// Large vertex and index buffers that many chunks share, so that they can be drawn in one call.
import { Box3, BufferAttribute, BufferGeometry, Vector3 } from 'three';
import { vertexCountOf } from '../../../features/view/swap-queue.js';
import type { Chunk } from '../../../terrain/chunk.js';
import { FreeList } from './free-list.js';

export const PAGE_CHUNKS = 576;
/** A page grows by this much at a time, which is 3.3 MB. One step has just few enough vertices for 16-bit indices. */
const STEP = { vertices: 65_000, indices: 360_000 };
/** Each page costs a renderer time in every pass, but growing one uploads all of it again. */
const MAX_VERTICES = 3 * STEP.vertices;
/**
 * Update ranges are merged beyond this number, because a renderer never clears those of attributes that it does not
 * use.
 */
export const MAX_UPDATE_RANGES = 32;

/** Each attribute's name, array type and item size, and whether it is normalized. */
const ATTRIBUTES = [
  ['position', Float32Array, 3, false],
  ['normal', Float32Array, 3, false],
  ['color', Uint16Array, 4, true],
  ['materialIndex', Float32Array, 1, false],
  ['shading', Uint8Array, 4, true],
] as const;

/** three takes vertex colours as linear, where 8 bits would band the dark ones. */
const SRGB_TO_LINEAR = Uint16Array.from({ length: 256 }, (_, byte) => {
  const value = byte / 255;
  return Math.round(65535 * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
});

export type ChunkContent = Omit<Chunk, 'id' | 'lod' | 'size'>;

/** An index count rounded up to an even number, because WebGPU writes four bytes at a time. */
const paddedCount = (indexCount: number): number => indexCount + (indexCount & 1);

/** The chunk's origin, rounded to a grid. */
export const originOf = ({ origin }: ChunkContent, grid: number): Vector3 =>
  new Vector3().copy(origin).divideScalar(grid).round().multiplyScalar(grid);

/** Finds the first holder whose page has room for the chunk. If none has, it grows a page that still can grow. */
export function findRoom<Holder extends { readonly page: GeometryPage }>(
  holders: readonly Holder[],
  chunk: ChunkContent,
): Holder | undefined {
  const fitting = holders.find(({ page }) => page.fits(chunk));
  if (fitting) return fitting;
  const growing = holders.find(({ page }) => page.canGrow);
  growing?.page.growFor(chunk);
  return growing;
}

/** A chunk's place in a page. */
export interface PageRange {
  readonly firstVertex: number;
  readonly vertexCount: number;
  /** It changes when the page is reordered. */
  firstIndex: number;
  readonly indexCount: number;
  /** The point that positions and bounds are measured from. */
  readonly origin: Vector3;
  readonly bounds: Box3;
}

/** Buffers that chunks share. A new chunk goes in the first gap that holds it, and its vertices never move. */
export class GeometryPage extends BufferGeometry {
  chunkCount = 0;
  /** The number of changes so far, by which a batch knows that uploads are pending. */
  writes = 0;
  /** How many of those have moved the chunks' indices. */
  reorders = 0;
  private readonly freeVertices = new FreeList();
  private readonly freeIndices = new FreeList();

  /** The page is made large enough for `first`. */
  constructor(
    first: ChunkContent,
    private readonly step = STEP,
  ) {
    super();
    this.growFor(first);
  }

  get canGrow(): boolean {
    return this.chunkCount < PAGE_CHUNKS && this.freeVertices.size + this.step.vertices <= MAX_VERTICES;
  }

  growFor(chunk: ChunkContent): void {
    const { freeVertices, freeIndices, step } = this;
    freeVertices.extend(Math.max(step.vertices, vertexCountOf(chunk)));
    freeIndices.extend(Math.max(step.indices, paddedCount(chunk.indices.length)));
    // A renderer cannot resize a buffer. This frees its old ones, and it makes new ones when it next draws the page.
    this.dispose();
    for (const [name, Items, itemSize, normalized] of ATTRIBUTES) {
      const array = new Items(itemSize * freeVertices.size);
      array.set(this.attributes[name]?.array ?? []);
      this.setAttribute(name, new BufferAttribute(array, itemSize, normalized));
    }
    const indices = new (freeVertices.size > 65_535 ? Uint32Array : Uint16Array)(freeIndices.size);
    indices.set(this.index?.array ?? []);
    this.setIndex(new BufferAttribute(indices, 1));
  }

  fits(chunk: ChunkContent): boolean {
    return (
      this.chunkCount < PAGE_CHUNKS &&
      this.freeVertices.canAllocate(vertexCountOf(chunk)) &&
      this.freeIndices.canAllocate(chunk.indices.length)
    );
  }

  /** Stores the chunk's positions as measured from `origin`. */
  insert(chunk: ChunkContent, origin: Vector3): PageRange {
    const [vertexCount, indexCount] = [vertexCountOf(chunk), chunk.indices.length];
    const firstVertex = this.freeVertices.allocate(vertexCount);
    const firstIndex = this.freeIndices.allocate(indexCount);
    this.chunkCount++;
    this.writes++;
    const open = <Items>(name: string): Items =>
      beginWrite(this.attributes[name] as BufferAttribute, firstVertex, vertexCount) as Items;

    const bounds = writePositions(open('position'), chunk.positions, new Vector3().copy(chunk.origin).sub(origin));
    writeColors(open('color'), chunk.colors);
    open<Float32Array>('normal').set(chunk.normals);
    open<Float32Array>('materialIndex').set(chunk.materials);
    open<Uint8Array>('shading').set(chunk.shading);
    writeIndices(this.beginIndexWrite(firstIndex, indexCount), chunk.indices, firstVertex);
    return { firstVertex, vertexCount, firstIndex, indexCount, origin, bounds };
  }

  /**
   * Packs the indices of all the page's chunks in this order, and returns how many were rewritten. `scratch` must have
   * room for all of the page's indices.
   */
  reorder(ranges: readonly PageRange[], scratch: Uint32Array): number {
    const { array } = this.index as BufferAttribute;
    let start = Infinity;
    let end = 0;
    // The indices that wait to be copied in one piece: most chunks still follow the one that they followed before.
    let [from, to, length] = [0, 0, 0];
    this.freeIndices.releaseAll();
    for (const range of ranges) {
      const { firstIndex, indexCount } = range;
      range.firstIndex = this.freeIndices.allocate(indexCount);
      if (range.firstIndex !== firstIndex) {
        start = Math.min(start, range.firstIndex);
        end = range.firstIndex + indexCount;
      }
      if (end === 0) continue;
      if (firstIndex !== from + length) {
        scratch.set(array.subarray(from, from + length), to);
        length = 0;
      }
      if (length === 0) [from, to] = [firstIndex, range.firstIndex];
      length += indexCount;
    }
    if (end === 0) return 0;
    scratch.set(array.subarray(from, from + length), to);
    this.writes++;
    this.reorders++;
    this.beginIndexWrite(start, end - start).set(scratch.subarray(start, end));
    return end - start;
  }

  erase({ firstVertex, vertexCount, firstIndex, indexCount }: PageRange): void {
    this.freeVertices.release(firstVertex, vertexCount);
    this.freeIndices.release(firstIndex, indexCount);
    this.chunkCount--;
  }

  /** Marks a range of the indices for upload, and returns it. */
  private beginIndexWrite(first: number, count: number): Chunk['indices'] {
    const lead = first & 1;
    const padded = beginWrite(this.index as BufferAttribute, first - lead, paddedCount(lead + count));
    return (padded as Chunk['indices']).subarray(lead, lead + count);
  }
}

/** Marks a range of an attribute for upload, and returns that part of its array. */
function beginWrite(attribute: BufferAttribute, first: number, count: number): unknown {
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

/** Copies positions, moved by `shift`, and returns their bounds. */
function writePositions(target: Float32Array, source: Float32Array, shift: Vector3): Box3 {
  const bounds = new Box3();
  for (let axis = 0; axis < 3; axis++) {
    const offset = shift.getComponent(axis);
    let low = Infinity;
    let high = -Infinity;
    for (let i = axis; i < source.length; i += 3) {
      const value = source[i] + offset;
      target[i] = value;
      if (value < low) low = value;
      if (value > high) high = value;
    }
    bounds.min.setComponent(axis, low);
    bounds.max.setComponent(axis, high);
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
