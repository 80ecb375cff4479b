import { type Material, type Object3D, Vector3 } from 'three';
import { MAX_LOD } from '../../../base/limits.js';
import type { Chunk } from '../../../terrain/mesh/chunk.js';
import type { FadeSink } from '../fade.js';
import type { ChunkSink } from '../swap-queue.js';
import { ChunkBatch, HIDDEN, IN_COLOR, IN_SHADOW } from './chunk-batch.js';
import { canDither, SIDES, type Side } from './dither.js';
import { Dithers } from './dither-cache.js';
import { findRoom, GeometryPage, type PageRange } from './geometry-page.js';

/** How far the camera may stray from the anchor, in grid steps. A float32 resolves 1/32,768 of a step there. */
const ANCHOR_RANGE = 256;
/**
 * Finer pages are nearer, and drawing them first saves shading what they hide. So does drawing all of them before what
 * stands on the ground. Too small to pass a game's own order.
 */
const RENDER_ORDER_PER_LOD = 1e-6;

/** A page of one LOD, and what draws it. Only the batches of a fade have a shader that discards. */
interface Shelf extends Record<Side, ChunkBatch | null> {
  readonly lod: number;
  readonly page: GeometryPage;
  readonly steady: ChunkBatch;
}

const batchesOf = ({ steady, leaving, entering }: Shelf): ChunkBatch[] =>
  [steady, leaving, entering].filter((batch) => batch !== null);

/** Keeps chunks in pages, and draws them by batches that are children of `parent`. */
export class TerrainBatches implements ChunkSink, FadeSink {
  private readonly shelves: Shelf[] = [];
  private readonly places = new Map<number, { shelf: Shelf; slot: PageRange }>();
  private readonly anchor = new Vector3();
  /** The power of two next above the voxel size. Anchors and chunk offsets are multiples of it, and so exact. */
  private readonly grid: number;
  private readonly dithers: Dithers;
  /** For each shelf, the material that needs twins. It is kept, so that a frame makes no new list. */
  private readonly fading: Material[] = [];
  private share = 0;

  constructor(
    private readonly parent: Object3D,
    voxelSize: number,
    private readonly fades: boolean,
    private readonly materialFor: (lod: number) => Material,
  ) {
    this.grid = 2 ** Math.ceil(Math.log2(voxelSize));
    this.dithers = new Dithers(parent);
  }

  get canFade(): boolean {
    return this.fades && this.shelves.every(({ lod }) => canDither(this.materialFor(lod)));
  }

  takeWasDrawn(): boolean {
    const wasDrawn = this.shelves.some(({ steady }) => steady.wasDrawn);
    for (const { steady } of this.shelves) steady.wasDrawn = false;
    return wasDrawn;
  }

  upload(chunk: Chunk): void {
    const own = this.shelves.filter(({ lod }) => lod === chunk.lod);
    const shelf = findRoom(own, chunk) ?? this.addShelf(chunk);
    const slot = shelf.page.insert(chunk);
    shelf.steady.put(slot, HIDDEN);
    this.places.set(chunk.id, { shelf, slot });
  }

  show(chunk: Chunk): void {
    const place = this.places.get(chunk.id);
    place?.shelf.steady.put(place.slot, IN_COLOR | IN_SHADOW);
  }

  erase(chunk: Chunk): void {
    const place = this.places.get(chunk.id);
    if (!place) return;
    const { shelf, slot } = place;
    this.places.delete(chunk.id);
    shelf.steady.drop(slot);
    shelf.page.erase(slot);
    if (shelf.page.chunkCount === 0) this.free(shelf);
  }

  lend(chunk: Chunk, side: Side, castsShadow: boolean): void {
    const place = this.places.get(chunk.id);
    if (!place) return;
    const { shelf, slot } = place;
    shelf.steady.put(slot, castsShadow ? IN_SHADOW : HIDDEN);
    shelf[side] ??= this.addBatch(`karst LOD ${shelf.lod}, ${side}`, shelf.page, shelf.lod);
    shelf[side].put(slot, IN_COLOR);
  }

  mix(share: number): void {
    this.share = share;
  }

  endFade(): void {
    for (const shelf of this.shelves) for (const side of SIDES) shelf[side]?.dropAll();
  }

  /** Keeps the anchor near `eye`, a point of the terrain. */
  follow(eye: Vector3): void {
    const { anchor, grid } = this;
    if (anchor.distanceTo(eye) <= ANCHOR_RANGE * grid) return;
    anchor.copy(eye).divideScalar(grid).round().multiplyScalar(grid);
    for (const batch of this.shelves.flatMap(batchesOf)) batch.rebase(anchor);
  }

  /** Hands down the settings that three does not inherit. */
  syncSettings(): void {
    const { parent, dithers, shelves, fading } = this;
    fading.length = this.canFade ? shelves.length : 0;
    for (let i = 0; i < fading.length; i++) fading[i] = this.materialFor(shelves[i].lod);
    dithers.sync(fading, this.share);
    for (const shelf of shelves) {
      const material = this.materialFor(shelf.lod);
      const rank = material.transparent ? -shelf.lod : shelf.lod - MAX_LOD - 1;
      const order = parent.renderOrder + rank * RENDER_ORDER_PER_LOD;
      shelf.steady.syncSettings(parent, material, order);
      shelf.steady.castShadow = parent.castShadow;
      for (const side of SIDES) shelf[side]?.syncSettings(parent, dithers.twinOf(material, side) ?? material, order);
    }
  }

  dispose(): void {
    for (const shelf of [...this.shelves]) this.free(shelf);
    this.places.clear();
    this.syncSettings();
  }

  private addShelf(first: Chunk): Shelf {
    const { lod } = first;
    const page = new GeometryPage(first, this.grid);
    const shelf = { lod, page, steady: this.addBatch(`karst LOD ${lod}`, page, lod), leaving: null, entering: null };
    this.shelves.push(shelf);
    return shelf;
  }

  private addBatch(name: string, page: GeometryPage, lod: number): ChunkBatch {
    const batch = new ChunkBatch(name, page, this.anchor, this.materialFor(lod));
    this.parent.add(batch);
    batch.updateWorldMatrix(false, false);
    return batch;
  }

  private free(shelf: Shelf): void {
    this.shelves.splice(this.shelves.indexOf(shelf), 1);
    for (const batch of batchesOf(shelf)) batch.removeFromParent().dispose();
  }
}
