// Stores and draws the chunks of a TerrainView: the three.js side of features/view.
import { type Material, type Object3D, Vector3 } from 'three';
import { MAX_LOD } from '../../../base/limits.js';
import { FADE_SIDES, type FadeSide, type FadeSink } from '../../../features/view/fade.js';
import type { ChunkSink } from '../../../features/view/swap-queue.js';
import type { Chunk } from '../../../terrain/chunk.js';
import { ChunkBatch, HIDDEN, IN_COLOR, IN_SHADOW } from './chunk-batch.js';
import { canDither } from './dither.js';
import { DitherCache } from './dither-cache.js';
import { findRoom, GeometryPage, type PageRange } from './geometry-page.js';

/** How far the camera may stray from the anchor, in grid steps. A float32 resolves 1/32,768 of a step there. */
const ANCHOR_RANGE = 256;
/**
 * Finer LODs are nearer, so drawing them first saves shading what they hide. All terrain comes before the objects on it
 * for the same reason. The step is too small to pass a `renderOrder` that the game has set.
 */
const RENDER_ORDER_PER_LOD = 1e-6;

/** A page of one LOD, and the batches that draw it. Only the two fading batches have a shader that discards pixels. */
interface PageBatches extends Record<FadeSide, ChunkBatch | null> {
  readonly lod: number;
  readonly page: GeometryPage;
  readonly steady: ChunkBatch;
}

const batchesOf = ({ steady, leaving, entering }: PageBatches): ChunkBatch[] =>
  [steady, leaving, entering].filter((batch) => batch !== null);

/** Keeps chunks in pages, and draws them by batches that are children of `parent`. */
export class TerrainBatches implements ChunkSink, FadeSink {
  private readonly pages: PageBatches[] = [];
  private readonly locations = new Map<number, { entry: PageBatches; range: PageRange }>();
  private readonly anchor = new Vector3();
  /** The power of two next above the voxel size. Anchors and chunk offsets are multiples of it, and so exact. */
  private readonly grid: number;
  private readonly dithers: DitherCache;
  /** The material of each page, while fades are possible. The list is reused, so that a frame allocates nothing. */
  private readonly fading: Material[] = [];
  private share = 0;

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
    const range = entry.page.insert(chunk);
    entry.steady.put(range, HIDDEN);
    this.locations.set(chunk.id, { entry, range });
  }

  show(chunk: Chunk): void {
    const location = this.locations.get(chunk.id);
    location?.entry.steady.put(location.range, IN_COLOR | IN_SHADOW);
  }

  erase(chunk: Chunk): void {
    const location = this.locations.get(chunk.id);
    if (!location) return;
    const { entry, range } = location;
    this.locations.delete(chunk.id);
    entry.steady.drop(range);
    entry.page.erase(range);
    if (entry.page.chunkCount === 0) this.free(entry);
  }

  showFading(chunk: Chunk, side: FadeSide, castsShadow: boolean): void {
    const location = this.locations.get(chunk.id);
    if (!location) return;
    const { entry, range } = location;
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
    if (anchor.distanceTo(eye) <= ANCHOR_RANGE * grid) return;
    anchor.copy(eye).divideScalar(grid).round().multiplyScalar(grid);
    for (const batch of this.pages.flatMap(batchesOf)) batch.rebase(anchor);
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
    this.syncSettings();
  }

  private addPage(first: Chunk): PageBatches {
    const { lod } = first;
    const page = new GeometryPage(first, this.grid);
    const entry = { lod, page, steady: this.addBatch(`karst LOD ${lod}`, page, lod), leaving: null, entering: null };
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
