import type { BufferAttribute, Material, Vector3 } from 'three';
import { Batch, type Draw, nearestFirst } from './batch.js';
import { type ChunkGeometry, Indices } from './chunk-geometry.js';

/** Just few enough for 16-bit indices. A page takes 3.3 MB, so making or compacting one costs a frame little. */
const PAGE_VERTICES = 65_000;
const PAGE_INDICES = 360_000;
export const PAGE_CHUNKS = 512;

/** A chunk's place in a page. */
export interface Slot {
  readonly page: Page;
  readonly geometryId: number;
  readonly instanceId: number;
  readonly origin: Vector3;
  readonly vertices: number;
  readonly indices: number;
}

/** Holds chunks of one LOD. New chunks go at its end, and `compact` closes the gaps that old ones leave. */
export class Page extends Batch {
  /** Whether a renderer has drawn it since this was last cleared. */
  wasDrawn = false;
  private readonly slots = new Set<Slot>();
  /** The instances that a fade draws in its place, in colour passes. */
  private readonly lent = new Set<number>();
  private readonly maxVertices: number;
  private readonly maxIndices: number;
  private liveVertices = 0;
  private liveIndices = 0;

  /** The page is made large enough for `first`. */
  constructor(
    readonly lod: number,
    first: ChunkGeometry,
    material: Material,
  ) {
    const maxVertices = Math.max(PAGE_VERTICES, first.vertexCount);
    const maxIndices = Math.max(PAGE_INDICES, first.indexCount);
    super(PAGE_CHUNKS, maxVertices, maxIndices, material);
    this.maxVertices = maxVertices;
    this.maxIndices = maxIndices;
    this.name = `karst LOD ${lod}`;
  }

  get isEmpty(): boolean {
    return this.slots.size === 0;
  }

  /** The share of the page that would be free after `compact`. */
  get freeShare(): number {
    const { liveVertices, maxVertices, liveIndices, maxIndices } = this;
    return 1 - Math.max(liveVertices / maxVertices, liveIndices / maxIndices, this.slots.size / PAGE_CHUNKS);
  }

  fits({ vertexCount, indexCount }: ChunkGeometry): boolean {
    return (
      this.slots.size < PAGE_CHUNKS && vertexCount <= this.unusedVertexCount && indexCount <= this.unusedIndexCount
    );
  }

  /** The chunk stays hidden until `show`. */
  insert(source: ChunkGeometry): Slot {
    const geometryId = this.addGeometry(source);
    const instanceId = this.addInstance(geometryId);
    const index = this.geometry.index as BufferAttribute;
    if (!(index instanceof Indices)) this.geometry.setIndex(new Indices(index.array));
    const { origin, vertexCount: vertices, indexCount: indices } = source;
    const slot: Slot = { page: this, geometryId, instanceId, origin: origin.clone(), vertices, indices };
    this.slots.add(slot);
    this.liveVertices += vertices;
    this.liveIndices += indices;
    this.setVisibleAt(instanceId, false);
    this.placeSlot(slot);
    this.joinUpdateRanges();
    return slot;
  }

  /** A chunk that is lent and visible still casts shadows, and meets three's rays. */
  setState({ instanceId }: Slot, isVisible: boolean, isLent: boolean): void {
    this.setVisibleAt(instanceId, isVisible);
    if (isLent) this.lent.add(instanceId);
    else this.lent.delete(instanceId);
    this.setCustomSort(this.lent.size > 0 ? (list) => this.dropLent(list as Draw[]) : null);
  }

  erase(slot: Slot): void {
    this.setState(slot, false, false);
    this.deleteGeometry(slot.geometryId);
    this.slots.delete(slot);
    this.liveVertices -= slot.vertices;
    this.liveIndices -= slot.indices;
  }

  compact(): void {
    this.optimize();
    this.joinUpdateRanges();
  }

  rebase(anchor: Vector3): void {
    this.moveTo(anchor);
    for (const slot of this.slots) this.placeSlot(slot);
  }

  override onAfterRender(renderer: object): void {
    super.onAfterRender(renderer);
    this.wasDrawn = true;
  }

  private dropLent(list: Draw[]): void {
    if (this.isInColorPass) {
      let kept = 0;
      for (const draw of list) if (!this.lent.has(draw.index)) list[kept++] = draw;
      list.length = kept;
    }
    list.sort(nearestFirst);
  }

  private placeSlot({ instanceId, origin }: Slot): void {
    this.place(instanceId, origin);
    this.boundingBox = null;
    this.boundingSphere = null;
  }

  /** A renderer clears only the ranges of the attributes that it draws with; those of the others would pile up. */
  private joinUpdateRanges(): void {
    const { attributes, index } = this.geometry;
    for (const name in attributes) joinRanges(attributes[name] as BufferAttribute);
    joinRanges(index as BufferAttribute);
  }
}

/** Writes to a page are contiguous, so one range covers them with nothing to spare. */
function joinRanges({ updateRanges }: BufferAttribute): void {
  if (updateRanges.length < 2) return;
  let start = Infinity;
  let end = 0;
  for (const range of updateRanges) {
    start = Math.min(start, range.start);
    end = Math.max(end, range.start + range.count);
  }
  updateRanges.length = 1;
  updateRanges[0].start = start;
  updateRanges[0].count = end - start;
}
