// Stores and draws the chunks of a TerrainView: the three.js side of features/view.
import { type BufferAttribute, type Material, type Object3D, Vector3 } from 'three';
import { MAX_LOD } from '../../../base/limits.js';
import { FADE_SIDES, type FadeSide, type FadeSink } from '../../../features/view/fade.js';
import type { ChunkSink } from '../../../features/view/swap-queue.js';
import type { Chunk } from '../../../terrain/chunk.js';
import { ChunkBatch, HIDDEN, IN_COLOR, IN_SHADOW } from './chunk-batch.js';
import { type OrderedChunk, SECTIONS, sortChunks } from './chunk-order.js';
import { canDither } from './dither.js';
import { DitherCache } from './dither-cache.js';
import { findRoom, GeometryPage, originOf } from './geometry-page.js';

/** How far the camera may stray from the anchor, in grid steps. A float32 resolves 1/32,768 of a step there. */
const ANCHOR_RANGE = 256;
/**
 * Finer LODs are nearer, so drawing them first saves shading what they hide. All terrain comes before the objects on it
 * for the same reason. The step is too small to pass a `renderOrder` that the game has set.
 */
const RENDER_ORDER_PER_LOD = 1e-6;
/**
 * In grid steps: the chunks in a cube of this side are measured from its middle, so that one draw can hold them all.
 * Positions are multiples of at least 1/512 of a step, so a float32 holds them exactly up to this far from there.
 */
const SHARED_ORIGIN_SIDE = 32_768;
/** Pages are reordered once more chunks than this are out of place in all of them. Each may cost a draw. */
const MAX_MISPLACED = 24;
/** No further page is reordered in a frame that has rewritten this many indices. */
const REORDER_BUDGET = 600_000;

/** A page of one LOD, and the batches that draw it. Only the two fading batches have a shader that discards pixels. */
interface PageBatches extends Record<FadeSide, ChunkBatch | null> {
  readonly lod: number;
  readonly page: GeometryPage;
  readonly steady: ChunkBatch;
  readonly chunkSize: number;
  readonly chunks: Set<Location>;
  /** How many chunks have appeared, gone or begun to fade since the page was last reordered. */
  misplaced: number;
}

interface Location extends OrderedChunk {
  readonly entry: PageBatches;
}

const batchesOf = ({ steady, leaving, entering }: PageBatches): ChunkBatch[] =>
  [steady, leaving, entering].filter((batch) => batch !== null);

/** Keeps chunks in pages, and draws them by batches that are children of `parent`. */
export class TerrainBatches implements ChunkSink, FadeSink {
  private readonly pages: PageBatches[] = [];
  private readonly locations = new Map<number, Location>();
  private readonly eye = new Vector3();
  private readonly anchor = new Vector3();
  /** The power of two next above the voxel size. Anchors and chunk offsets are multiples of it, and so exact. */
  private readonly grid: number;
  private readonly dithers: DitherCache;
  /** The material of each page, while fades are possible. The list is reused, so that a frame allocates nothing. */
  private readonly fading: Material[] = [];
  private share = 0;
  /** Holds a page's indices while they are reordered. */
  private scratch = new Uint32Array(0);

  constructor(
    private readonly parent: Object3D,
    voxelSize: number,
    private readonly fades: boolean,
    private readonly materialFor: (lod: number) => Material,
  ) {
    this.grid = 2 ** Math.ceil(Math.log2(voxelSize));
    this.dithers = new DitherCache(parent);
  }

  get canFade(): boolean {
    return this.fades && this.pages.every(({ lod }) => canDither(this.materialFor(lod)));
  }

  takeWasDrawn(): boolean {
    const wasDrawn = this.pages.some(({ steady }) => steady.wasDrawn);
    for (const { steady } of this.pages) steady.wasDrawn = false;
    return wasDrawn;
  }

  upload(chunk: Chunk): void {
    const own = this.pages.filter(({ lod }) => lod === chunk.lod);
    const entry = findRoom(own, chunk) ?? this.addPage(chunk);
    const range = entry.page.insert(chunk, this.originFor(chunk));
    entry.steady.put(range, HIDDEN);
    const cell = new Vector3().copy(chunk.origin).divideScalar(chunk.size).round();
    const location = { entry, range, cell, section: SECTIONS.hidden };
    this.locations.set(chunk.id, location);
    entry.chunks.add(location);
  }

  show(chunk: Chunk): void {
    const location = this.locations.get(chunk.id);
    if (!location) return;
    // A chunk that has faded in already lies beside the steady ones.
    if (location.section === SECTIONS.hidden) location.entry.misplaced++;
    location.section = SECTIONS.steady;
    location.entry.steady.put(location.range, IN_COLOR | IN_SHADOW);
  }

  erase(chunk: Chunk): void {
    const location = this.locations.get(chunk.id);
    if (!location) return;
    const { entry, range } = location;
    this.locations.delete(chunk.id);
    entry.chunks.delete(location);
    if (location.section === SECTIONS.steady) entry.misplaced++;
    entry.steady.drop(range);
    entry.page.erase(range);
    if (entry.page.chunkCount === 0) this.free(entry);
  }

  showFading(chunk: Chunk, side: FadeSide, castsShadow: boolean): void {
    const location = this.locations.get(chunk.id);
    if (!location) return;
    const { entry, range } = location;
    if (location.section !== SECTIONS[side]) entry.misplaced++;
    location.section = SECTIONS[side];
    entry.steady.put(range, castsShadow ? IN_SHADOW : HIDDEN);
    entry[side] ??= this.addBatch(`karst LOD ${entry.lod}, ${side}`, entry.page, entry.lod);
    entry[side].put(range, IN_COLOR);
  }

  setFadeProgress(share: number): void {
    this.share = share;
  }

  endFade(): void {
    for (const entry of this.pages) for (const side of FADE_SIDES) entry[side]?.dropAll();
  }

  /** Keeps the anchor near `eye`, a point of the terrain. */
  follow(eye: Vector3): void {
    const { anchor, grid } = this;
    this.eye.copy(eye);
    if (anchor.distanceTo(eye) <= ANCHOR_RANGE * grid) return;
    anchor.copy(eye).divideScalar(grid).round().multiplyScalar(grid);
    for (const batch of this.pages.flatMap(batchesOf)) batch.rebase(anchor);
  }

  /** Reorders the pages that need it most. This only saves draws: a page is drawn correctly in any order. */
  reorder(): void {
    const { pages } = this;
    for (let written = 0; written < REORDER_BUDGET; ) {
      let worst = pages[0];
      let misplaced = 0;
      for (const entry of pages) {
        misplaced += entry.misplaced;
        if (entry.misplaced > worst.misplaced) worst = entry;
      }
      if (misplaced <= MAX_MISPLACED) return;
      const sorted = sortChunks([...worst.chunks], this.eye.clone().divideScalar(worst.chunkSize));
      const ranges = sorted.map(({ range }) => range);
      const { count } = worst.page.index as BufferAttribute;
      if (this.scratch.length < count) this.scratch = new Uint32Array(count);
      written += worst.page.reorder(ranges, this.scratch);
      worst.misplaced = 0;
    }
  }

  /** Gives each batch its material, and the parent's settings that three.js does not pass down. */
  syncSettings(): void {
    const { parent, dithers, pages, fading } = this;
    fading.length = this.canFade ? pages.length : 0;
    for (let i = 0; i < fading.length; i++) fading[i] = this.materialFor(pages[i].lod);
    dithers.sync(fading, this.share);
    for (const entry of pages) {
      const material = this.materialFor(entry.lod);
      const rank = material.transparent ? -entry.lod : entry.lod - MAX_LOD - 1;
      const order = parent.renderOrder + rank * RENDER_ORDER_PER_LOD;
      entry.steady.syncSettings(parent, material, order);
      entry.steady.castShadow = parent.castShadow;
      for (const side of FADE_SIDES)
        entry[side]?.syncSettings(parent, dithers.variantOf(material, side) ?? material, order);
    }
  }

  dispose(): void {
    for (const entry of [...this.pages]) this.free(entry);
    this.locations.clear();
    this.scratch = new Uint32Array(0);
    this.syncSettings();
  }

  /**
   * Both the origin's offset from the anchor and the positions are exact in float32. The GPU therefore rounds their sum
   * only once, and two chunks get the same bits for a vertex that they share, whatever their origins.
   */
  private originFor(chunk: Chunk): Vector3 {
    const side = SHARED_ORIGIN_SIDE * this.grid;
    return originOf(chunk, chunk.size < side / 2 ? side : this.grid);
  }

  private addPage(first: Chunk): PageBatches {
    const { lod, size } = first;
    const page = new GeometryPage(first);
    const batches = { steady: this.addBatch(`karst LOD ${lod}`, page, lod), leaving: null, entering: null };
    const entry = { lod, page, ...batches, chunkSize: size, chunks: new Set<Location>(), misplaced: 0 };
    this.pages.push(entry);
    return entry;
  }

  private addBatch(name: string, page: GeometryPage, lod: number): ChunkBatch {
    const batch = new ChunkBatch(name, page, this.anchor, this.materialFor(lod));
    this.parent.add(batch);
    batch.updateWorldMatrix(false, false);
    return batch;
  }

  private free(entry: PageBatches): void {
    this.pages.splice(this.pages.indexOf(entry), 1);
    for (const batch of batchesOf(entry)) batch.removeFromParent().dispose();
  }
}
