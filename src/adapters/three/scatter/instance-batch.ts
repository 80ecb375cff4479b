import { InstancedBufferAttribute, InstancedMesh, type Object3D, Vector3 } from 'three';
import { beginHighPrecision, endHighPrecision } from '../camera.js';
import type { Plan } from './plan.js';
import { writeAxes, writeTint } from './pose.js';
import type { Tile } from './tile.js';
import type { ScatterLevel } from './types.js';

/** Instances are uploaded in pages of 2 to this power. */
const PAGE_SHIFT = 7;

const foot = new Vector3();

function enlarged(attribute: InstancedBufferAttribute, capacity: number): InstancedBufferAttribute {
  const array = new Float32Array(capacity * attribute.itemSize);
  array.set(attribute.array);
  attribute.dispose();
  return new InstancedBufferAttribute(array, attribute.itemSize);
}

/**
 * One draw: the instances of one layer at one level, with no gaps. It lasts as long as its Scatter and is drawn even
 * when empty, so its shaders are built in the first frame. Its `position` is the anchor that they are placed from.
 */
export class InstanceBatch extends InstancedMesh {
  declare instanceColor: InstancedBufferAttribute;
  /** For each slot, whose instance it holds. */
  private readonly tiles: (Tile | null)[] = [];
  private readonly indices: number[] = [];
  /** By page: 1 if it has changed since `flush`, and 2 if before that and the renderer may not have it yet. */
  private pages: Uint8Array;
  private readonly mayCastShadow: boolean;
  private hasChanged = false;
  private readonly matrixRanges: InstancedBufferAttribute['updateRanges'] = [];
  private readonly colorRanges: InstancedBufferAttribute['updateRanges'] = [];

  constructor(
    private readonly plan: Plan,
    { geometry, material, castShadow = false }: ScatterLevel,
    expected: number,
  ) {
    super(geometry, material, 0);
    this.pages = new Uint8Array((expected >> PAGE_SHIFT) + 1);
    this.instanceMatrix = new InstancedBufferAttribute(new Float32Array(this.capacity * 16), 16);
    this.instanceColor = new InstancedBufferAttribute(new Float32Array(this.capacity * 3), 3);
    this.mayCastShadow = castShadow;
    // It surrounds the camera. The sphere spares the renderer from working one out to sort by.
    this.frustumCulled = false;
    this.computeBoundingSphere();
  }

  private get capacity(): number {
    return this.pages.length << PAGE_SHIFT;
  }

  insert(tile: Tile, index: number): void {
    if (this.count === this.capacity) this.grow();
    const slot = this.count++;
    this.assign(slot, tile, index);
    writeAxes(this.plan, tile, index, this.instanceMatrix.array as Float32Array, slot * 16);
    writeTint(this.plan, tile, index, this.instanceColor.array as Float32Array, slot * 3);
    this.place(slot);
  }

  /** The last instance fills the gap. */
  erase(slot: number): void {
    const last = --this.count;
    if (slot !== last) {
      this.assign(slot, this.tiles[last] as Tile, this.indices[last]);
      const matrices = this.instanceMatrix.array;
      const tints = this.instanceColor.array;
      for (let i = 0; i < 16; i++) matrices[slot * 16 + i] = matrices[last * 16 + i];
      for (let i = 0; i < 3; i++) tints[slot * 3 + i] = tints[last * 3 + i];
    }
    this.tiles[last] = null;
  }

  rebase(anchor: Vector3): void {
    this.position.copy(anchor);
    this.updateWorldMatrix(false, false);
    for (let slot = 0; slot < this.count; slot++) this.place(slot);
    this.pages.fill(1, 0, (this.count >> PAGE_SHIFT) + 1);
    this.hasChanged = true;
  }

  /** Takes on the owner's settings, and tells the renderer which pages to upload. */
  flush(owner: Object3D): void {
    this.castShadow = this.mayCastShadow && owner.castShadow;
    this.receiveShadow = owner.receiveShadow;
    this.layers.mask = owner.layers.mask;
    this.renderOrder = owner.renderOrder;
    if (!this.hasChanged) return;
    this.hasChanged = false;
    const { pages, instanceMatrix, instanceColor } = this;
    // A renderer empties the list when it has uploaded.
    const wasTaken = instanceMatrix.updateRanges.length === 0 && instanceColor.updateRanges.length === 0;
    for (let page = 0; page < pages.length; page++)
      pages[page] = pages[page] === 1 || (pages[page] && !wasTaken) ? 2 : 0;
    this.listRanges(instanceMatrix, this.matrixRanges);
    this.listRanges(instanceColor, this.colorRanges);
  }

  override onBeforeRender(renderer: object): void {
    beginHighPrecision(renderer);
  }

  override onAfterRender(renderer: object): void {
    endHighPrecision(renderer);
  }

  /** A ray from a game's own picking would otherwise try every tuft of grass. */
  override raycast(): void {}

  /** `spare` is reused, so that a frame allocates nothing. */
  private listRanges(attribute: InstancedBufferAttribute, spare: InstancedBufferAttribute['updateRanges']): void {
    const { pages } = this;
    const { updateRanges } = attribute;
    const floats = attribute.itemSize << PAGE_SHIFT;
    let listed = 0;
    for (let page = 0; page < pages.length; page++) {
      if (!pages[page]) continue;
      const first = page;
      while (page < pages.length && pages[page]) page++;
      spare[listed] ??= { start: 0, count: 0 };
      spare[listed].start = first * floats;
      spare[listed].count = (page - first) * floats;
      updateRanges[listed] = spare[listed++];
    }
    updateRanges.length = listed;
    attribute.needsUpdate = true;
  }

  private assign(slot: number, tile: Tile, index: number): void {
    this.tiles[slot] = tile;
    this.indices[slot] = index;
    tile.slots[index] = slot;
    this.pages[slot >> PAGE_SHIFT] = 1;
    this.hasChanged = true;
  }

  private place(slot: number): void {
    (this.tiles[slot] as Tile).footOf(this.indices[slot], foot);
    foot.sub(this.position).toArray(this.instanceMatrix.array, slot * 16 + 12);
  }

  private grow(): void {
    this.pages = new Uint8Array(2 * this.pages.length);
    this.instanceMatrix = enlarged(this.instanceMatrix, this.capacity);
    this.instanceColor = enlarged(this.instanceColor, this.capacity);
  }
}
