import { type Material, type Object3D, Vector3 } from 'three';
import type { Chunk } from '../mesh/chunk.js';
import { ChunkGeometry } from './chunk-geometry.js';
import { canDither, type Side } from './dither.js';
import type { FadeSink } from './fade.js';
import { FadeLayers } from './fade-layers.js';
import { Page, type Slot } from './page.js';
import type { ChunkSink } from './swap-queue.js';

/** A page is compacted, rather than another made, once this share of it is free. That bounds both waste and copying. */
const COMPACT_AT_FREE_SHARE = 0.25;
/** How far the camera may stray from the anchor, in grid steps. A float32 resolves 1/32,768 of a step there. */
const ANCHOR_RANGE = 256;
/** Finer pages are nearer, and drawing them first saves shading what they hide. Too small to pass a game's own order. */
const RENDER_ORDER_PER_LOD = 1e-6;

/** Keeps chunks in pages, which are children of `parent`. Each LOD has its own, as its chunks live equally long. */
export class Batches implements ChunkSink, FadeSink {
  private readonly pages: Page[] = [];
  private readonly slots = new Map<number, Slot>();
  private readonly anchor = new Vector3();
  /** The power of two next above the voxel size. Anchors and chunk offsets are multiples of it, and so exact. */
  private readonly grid: number;
  private readonly source: ChunkGeometry;
  private readonly layers: FadeLayers;

  constructor(
    private readonly parent: Object3D,
    voxelSize: number,
    private readonly fades: boolean,
    private readonly materialFor: (lod: number) => Material,
  ) {
    this.grid = 2 ** Math.ceil(Math.log2(voxelSize));
    this.source = new ChunkGeometry(this.grid);
    this.layers = new FadeLayers(parent);
  }

  get canFade(): boolean {
    return this.fades && this.pages.every(({ lod }) => canDither(this.materialFor(lod)));
  }

  takeWasDrawn(): boolean {
    const wasDrawn = this.pages.some((page) => page.wasDrawn);
    for (const page of this.pages) page.wasDrawn = false;
    return wasDrawn;
  }

  upload(chunk: Chunk): void {
    this.source.load(chunk);
    this.slots.set(chunk.id, this.findRoom(chunk.lod).insert(this.source));
  }

  show(chunk: Chunk): void {
    const slot = this.slots.get(chunk.id) as Slot;
    slot.page.setState(slot, true, false);
  }

  lend(chunk: Chunk, side: Side, castsShadow: boolean): void {
    const slot = this.slots.get(chunk.id) as Slot;
    slot.page.setState(slot, castsShadow, true);
    this.layers.add(slot, side);
  }

  mix(share: number): void {
    this.layers.share = share;
  }

  endFade(): void {
    this.layers.clear();
  }

  erase(chunk: Chunk): void {
    const slot = this.slots.get(chunk.id);
    if (!slot) return;
    this.slots.delete(chunk.id);
    slot.page.erase(slot);
    if (slot.page.isEmpty) this.free(slot.page);
  }

  /** Keeps the anchor near `eye`, a point of the terrain. */
  follow(eye: Vector3): void {
    const { anchor, grid } = this;
    if (anchor.distanceTo(eye) <= ANCHOR_RANGE * grid) return;
    anchor.copy(eye).divideScalar(grid).round().multiplyScalar(grid);
    for (const page of this.pages) page.rebase(anchor);
    this.layers.rebase();
  }

  /** Hands down the settings that three does not inherit. */
  syncSettings(): void {
    const { parent } = this;
    for (const page of this.pages) {
      const material = this.materialFor(page.lod);
      const order = (material.transparent ? -page.lod : page.lod) * RENDER_ORDER_PER_LOD;
      page.follow(parent, material, parent.renderOrder + order);
      page.castShadow = parent.castShadow;
    }
    this.layers.sync(this.canFade ? this.pages : []);
  }

  dispose(): void {
    for (const page of [...this.pages]) this.free(page);
    this.slots.clear();
    this.layers.sync([]);
  }

  /** A page with room at its end for the chunk in `source`. */
  private findRoom(lod: number): Page {
    let emptiest: Page | undefined;
    for (const page of this.pages) {
      if (page.lod !== lod) continue;
      if (page.fits(this.source)) return page;
      if (page.freeShare >= (emptiest?.freeShare ?? COMPACT_AT_FREE_SHARE)) emptiest = page;
    }
    emptiest?.compact();
    if (emptiest?.fits(this.source)) return emptiest;

    const page = new Page(lod, this.source, this.materialFor(lod));
    this.pages.push(page);
    this.parent.add(page);
    page.rebase(this.anchor);
    return page;
  }

  private free(page: Page): void {
    this.pages.splice(this.pages.indexOf(page), 1);
    this.layers.release(page);
    page.removeFromParent();
    page.dispose();
  }
}
