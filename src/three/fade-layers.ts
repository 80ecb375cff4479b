// The draw objects of a fade. Only they use a shader that discards, so the rest of the terrain pays nothing for it.
import { Box3, type Camera, Frustum, type Material, Matrix4, type Object3D, Sphere } from 'three';
import { Batch, type Draw, nearestFirst } from './batch.js';
import { ChunkGeometry } from './chunk-geometry.js';
import { Dither, SIDES, type Side } from './dither.js';
import { PAGE_CHUNKS, type Page, type Slot } from './page.js';

/** A triangle with no area, and the attributes of a chunk. */
const speck = new ChunkGeometry(1).load({
  origin: { x: 0, y: 0, z: 0 },
  positions: new Float32Array(9),
  normals: new Float32Array(9),
  indices: Uint16Array.of(0, 1, 2),
  materials: new Uint8Array(3),
  colors: new Uint8Array(12),
  shading: new Uint8Array(12),
});

const frustum = new Frustum();
const matrix = new Matrix4();
const box = new Box3();
const range = { start: 0, count: 0 } as NonNullable<Parameters<Page['getGeometryRangeAt']>[1]>;

/** Draws specks. Rays and bounds pass it by. */
class Specks extends Batch {
  protected readonly speckId: number;

  constructor(capacity: number, material: Material) {
    super(capacity, 3, 3, material);
    this.name = 'karst fade';
    this.speckId = this.addGeometry(speck);
    this.perObjectFrustumCulled = false;
    this.boundingBox = new Box3();
    this.boundingSphere = new Sphere();
  }

  override raycast(): void {}
}

/** Draws a speck in every frame, so that a shader is built along with the terrain's, and kept between fades. */
class Primer extends Specks {
  constructor(material: Material) {
    super(1, material);
    this.addInstance(this.speckId);
  }
}

/** Draws some of a page's chunks from the page's own buffers, by pointing each speck's draw at a chunk. */
class Layer extends Specks {
  /** By instance. */
  private readonly slots = new Map<number, Slot>();
  private readonly members = new Set<Slot>();

  constructor(private readonly page: Page) {
    super(PAGE_CHUNKS, page.material as Material);
    this.geometry = page.geometry;
    this.setCustomSort((list, camera) => this.aim(list as Draw[], camera));
    this.rebase();
  }

  include(slot: Slot): void {
    if (this.members.has(slot)) return;
    const instanceId = this.addInstance(this.speckId);
    this.members.add(slot);
    this.slots.set(instanceId, slot);
    this.place(instanceId, slot.origin);
    this.visible = true;
  }

  empty(): void {
    for (const instanceId of this.slots.keys()) this.deleteInstance(instanceId);
    this.slots.clear();
    this.members.clear();
    this.visible = false;
  }

  rebase(): void {
    this.moveTo(this.page.position);
    for (const [instanceId, { origin }] of this.slots) this.place(instanceId, origin);
  }

  private aim(list: Draw[], camera: Camera): void {
    matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(this.matrixWorld);
    frustum.setFromProjectionMatrix(matrix, camera.coordinateSystem, camera.reversedDepth);
    let kept = 0;
    for (const draw of this.isInColorPass ? list : []) {
      const { geometryId, origin } = this.slots.get(draw.index) as Slot;
      this.page.getBoundingBoxAt(geometryId, box);
      box.min.add(origin).sub(this.position);
      box.max.add(origin).sub(this.position);
      if (!('isArrayCamera' in camera || frustum.intersectsBox(box))) continue;
      this.page.getGeometryRangeAt(geometryId, range);
      draw.start = range.start;
      draw.count = range.count;
      list[kept++] = draw;
    }
    list.length = kept;
    list.sort(nearestFirst);
  }
}

interface Look {
  readonly dither: Dither;
  readonly primers: Record<Side, Primer>;
}

export class FadeLayers {
  /** Of the pixels, those that show the entering chunks. */
  share = 0;
  private readonly layers: Record<Side, Map<Page, Layer>> = { leaving: new Map(), entering: new Map() };
  private readonly looks = new Map<Material, Look>();

  constructor(private readonly parent: Object3D) {}

  add(slot: Slot, side: Side): void {
    const layer = this.layers[side].get(slot.page) ?? new Layer(slot.page);
    this.layers[side].set(slot.page, layer);
    if (!layer.parent) this.parent.add(layer);
    layer.include(slot);
  }

  clear(): void {
    for (const side of SIDES) for (const layer of this.layers[side].values()) layer.empty();
  }

  /** After the pages. */
  rebase(): void {
    for (const side of SIDES) for (const layer of this.layers[side].values()) layer.rebase();
  }

  release(page: Page): void {
    for (const side of SIDES) {
      this.layers[side].get(page)?.removeFromParent().dispose();
      this.layers[side].delete(page);
    }
  }

  /** Follows the settings of the pages that may fade, and frees the twins of materials that none of them has. */
  sync(pages: readonly Page[]): void {
    const { parent, looks } = this;
    for (const page of pages) {
      const { twins } = (looks.get(page.material as Material) ?? this.createLook(page.material as Material)).dither;
      for (const side of SIDES) this.layers[side].get(page)?.follow(parent, twins[side], page.renderOrder);
    }
    for (const [material, { dither, primers }] of looks) {
      dither.mix(this.share);
      for (const side of SIDES) primers[side].follow(parent, dither.twins[side], parent.renderOrder);
      if (pages.some((page) => page.material === material)) continue;
      for (const side of SIDES) primers[side].removeFromParent().dispose();
      dither.dispose();
      looks.delete(material);
    }
  }

  private createLook(material: Material): Look {
    const dither = new Dither(material);
    const primers = { leaving: new Primer(dither.twins.leaving), entering: new Primer(dither.twins.entering) };
    this.parent.add(primers.leaving, primers.entering);
    this.looks.set(material, { dither, primers });
    return { dither, primers };
  }
}
