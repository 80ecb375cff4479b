import { BatchedMesh, type BufferAttribute, type Material, Matrix4, type Vector3 } from 'three';
import type { ChunkGeometry } from './chunk-geometry.js';
import { beginHighPrecision, endHighPrecision } from './precision.js';

/** Just few enough for 16-bit indices. A page takes 3.3 MB, so making or compacting one costs a frame little. */
export const PAGE_VERTICES = 65_000;
const PAGE_INDICES = 360_000;
const PAGE_CHUNKS = 512;

/** A chunk's place in a page. */
export interface Slot {
  readonly page: Page;
  readonly geometryId: number;
  readonly instanceId: number;
  readonly origin: Vector3;
  readonly vertices: number;
  readonly indices: number;
}

const translation = new Matrix4();

/**
 * One draw object, holding chunks of one LOD. New chunks go at its end, and `compact` closes the gaps that old ones
 * leave. Its `position` is the anchor: a point of the terrain near the camera, from which each chunk is placed.
 */
export class Page extends BatchedMesh {
  private readonly slots = new Set<Slot>();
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
    // Chunks are culled one by one. A culled page would put off its uploads, and then make them all in one frame.
    this.frustumCulled = false;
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
    const { origin, vertexCount: vertices, indexCount: indices } = source;
    const slot: Slot = { page: this, geometryId, instanceId, origin: origin.clone(), vertices, indices };
    this.slots.add(slot);
    this.liveVertices += vertices;
    this.liveIndices += indices;
    this.setVisibleAt(instanceId, false);
    this.place(slot);
    this.joinUpdateRanges();
    return slot;
  }

  show(slot: Slot): void {
    this.setVisibleAt(slot.instanceId, true);
  }

  erase(slot: Slot): void {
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
    this.position.copy(anchor);
    this.updateWorldMatrix(false, false);
    for (const slot of this.slots) this.place(slot);
  }

  override onBeforeRender(...args: Parameters<BatchedMesh['onBeforeRender']>): void {
    const [renderer, , , , material] = args;
    beginHighPrecision(renderer);
    // The classic renderer binds a node material's textures only when the program or material changes, so it would
    // place this page's chunks by the last page's matrices.
    if ('isWebGLRenderer' in renderer && 'isNodeMaterial' in material) renderer.state.useProgram(null as never);
    super.onBeforeRender(...args);
  }

  override onAfterRender(renderer: object): void {
    endHighPrecision(renderer);
  }

  private place({ instanceId, origin }: Slot): void {
    const anchor = this.position;
    this.setMatrixAt(
      instanceId,
      translation.makeTranslation(origin.x - anchor.x, origin.y - anchor.y, origin.z - anchor.z),
    );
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
