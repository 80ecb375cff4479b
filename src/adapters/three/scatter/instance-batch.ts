// Keeps the instances of one level of one scatter layer in the buffers of a mesh.
import { Box3, type BufferAttribute, type InstancedBufferAttribute, type Object3D, type Vector3 } from 'three';
import { MutableVec3 } from '../../../base/maths/mutable-vector.js';
import { expectedCount, type InstanceSink } from '../../../features/scatter/levels.js';
import { writeAxes, writeTint } from '../../../features/scatter/pose.js';
import type { ScatterTile } from '../../../features/scatter/tile.js';
import type { Planes } from '../local-frustum.js';
import type { CheckedLayer } from './check-layer.js';
import { InstanceMesh } from './instance-mesh.js';
import { InstanceOrder, type Instances } from './instance-order.js';

/** Instances are uploaded in pages of 2 to this power. */
const PAGE_SHIFT = 7;
/** Changed pages that are at most this many floats apart are uploaded as one range, as a call costs more than that. */
const BRIDGED_FLOATS = 4096;
/** How far a shader may move a vertex, as wind does, without being culled too soon. It is a share of the model's size. */
const SWAY = 0.25;

const offset = new MutableVec3();
const reach = new MutableVec3();

function exchangeItems({ array, itemSize }: InstancedBufferAttribute, a: number, b: number): void {
  for (let i = a * itemSize, j = b * itemSize, end = i + itemSize; i < end; i++, j++) {
    const value = array[i];
    array[i] = array[j];
    array[j] = value;
  }
}

/** The instances are packed with no gaps, in the order that culling wants. */
export class InstanceBatch implements InstanceSink, Instances {
  mesh: InstanceMesh;
  /** Outgrown meshes. They are freed one update late, so that their shaders pass to the new mesh and are not rebuilt. */
  private readonly outgrown: InstanceMesh[] = [];
  private hasGrown = false;
  /** For each slot, the tile of its instance and the instance's index in that tile. */
  private readonly tiles: (ScatterTile | null)[] = [];
  private readonly indices: number[] = [];
  /**
   * For each page: 1 if it has changed since `flush`, 2 if it changed earlier and may not be uploaded yet, or else 0.
   */
  private pages: Uint8Array;
  private readonly mayCastShadow: boolean;
  private readonly order: InstanceOrder;
  /** Half the size of a box around the model's origin that holds it. */
  private readonly extent: Vector3;
  private hasChanged = false;
  private readonly matrixRanges: InstancedBufferAttribute['updateRanges'] = [];
  private readonly colorRanges: InstancedBufferAttribute['updateRanges'] = [];

  constructor(
    name: string,
    private readonly layer: CheckedLayer,
    level: number,
  ) {
    const { geometry, material, castShadow = false } = layer.levels[level];
    this.pages = new Uint8Array((expectedCount(layer.spec, level) >> PAGE_SHIFT) + 1);
    this.order = new InstanceOrder(layer.spec.distances[level], this);
    this.mesh = new InstanceMesh(name, geometry, material, this.capacity, this.order);
    const { min, max } = new Box3().setFromBufferAttribute(geometry.attributes.position as BufferAttribute);
    this.extent = max.max(min.negate());
    this.extent.addScalar(SWAY * this.extent.length());
    this.mayCastShadow = castShadow;
  }

  private get capacity(): number {
    return this.pages.length << PAGE_SHIFT;
  }

  insert(tile: ScatterTile, index: number): void {
    // The mesh's own count is lowered for a culled draw, and stays so if the draw throws.
    const slot = this.order.count;
    if (slot === this.capacity) this.grow();
    this.mesh.count = slot + 1;
    this.assign(slot, tile, index);
    writeAxes(this.layer.spec, tile, index, this.mesh.instanceMatrix.array as Float32Array, slot * 16);
    writeTint(this.layer.spec, this.layer.tints, tile, index, this.mesh.instanceColor.array as Float32Array, slot * 3);
    this.place(slot);
    this.order.add(tile.positionOf(index, offset), this.reachOf(slot));
  }

  erase(slot: number): void {
    this.order.remove(slot);
    this.mesh.count = this.order.count;
    this.tiles[this.order.count] = null;
  }

  exchange(a: number, b: number): void {
    const tile = this.tiles[a] as ScatterTile;
    const index = this.indices[a];
    this.assign(a, this.tiles[b] as ScatterTile, this.indices[b]);
    this.assign(b, tile, index);
    exchangeItems(this.mesh.instanceMatrix, a, b);
    exchangeItems(this.mesh.instanceColor, a, b);
  }

  isWithin(slot: number, frustum: Planes): boolean {
    const { x, y, z } = this.reachOf(slot);
    const matrices = this.mesh.instanceMatrix.array;
    const at = slot * 16 + 12;
    for (let i = 0; i < frustum.length; i += 4) {
      const foot = frustum[i] * matrices[at] + frustum[i + 1] * matrices[at + 1] + frustum[i + 2] * matrices[at + 2];
      const extent = Math.abs(frustum[i]) * x + Math.abs(frustum[i + 1]) * y + Math.abs(frustum[i + 2]) * z;
      if (foot + extent + frustum[i + 3] < 0) return false;
    }
    return true;
  }

  /** Moves up to about `budget` instances to where culling wants them, and returns what is left of that. */
  reorder(budget: number): number {
    return this.mesh.takeWasDrawn() ? this.order.advance(budget, this.hasChanged) : budget;
  }

  rebase(anchor: Vector3): void {
    this.mesh.position.copy(anchor);
    this.mesh.updateWorldMatrix(false, false);
    for (let slot = 0; slot < this.order.count; slot++) this.place(slot);
    this.markAllChanged();
  }

  /** Takes on the layer's present tints, if the ground gives it any. */
  retint(): void {
    const { spec, tints } = this.layer;
    if (!tints.groundColors) return;
    const colors = this.mesh.instanceColor.array as Float32Array;
    for (let slot = 0; slot < this.order.count; slot++)
      writeTint(spec, tints, this.tiles[slot] as ScatterTile, this.indices[slot], colors, slot * 3);
    this.markAllChanged();
  }

  private markAllChanged(): void {
    this.pages.fill(1, 0, (this.order.count >> PAGE_SHIFT) + 1);
    this.hasChanged = true;
  }

  /** Takes on the owner's settings, and tells the renderer which pages to upload. */
  flush(owner: Object3D): void {
    this.mesh.castShadow = this.mayCastShadow && owner.castShadow;
    this.mesh.receiveShadow = owner.receiveShadow;
    this.mesh.layers.mask = owner.layers.mask;
    this.mesh.renderOrder = owner.renderOrder;
    this.mesh.setCulling(owner.frustumCulled);
    while (!this.hasGrown && this.outgrown.length > 0) this.outgrown.pop()?.dispose();
    this.hasGrown = false;
    if (!this.hasChanged) return;
    this.hasChanged = false;
    const { pages } = this;
    const { instanceMatrix, instanceColor } = this.mesh;
    // A renderer empties the list when it has uploaded.
    const wasTaken = instanceMatrix.updateRanges.length === 0 && instanceColor.updateRanges.length === 0;
    for (let page = 0; page < pages.length; page++)
      pages[page] = pages[page] === 1 || (pages[page] && !wasTaken) ? 2 : 0;
    this.listRanges(instanceMatrix, this.matrixRanges);
    this.listRanges(instanceColor, this.colorRanges);
  }

  dispose(): void {
    for (const mesh of [this.mesh, ...this.outgrown.splice(0)]) mesh.removeFromParent().dispose();
  }

  /** Sets an attribute's update ranges to the changed pages. The objects in `spare` are reused, to avoid allocation. */
  private listRanges(attribute: InstancedBufferAttribute, spare: InstancedBufferAttribute['updateRanges']): void {
    const { pages } = this;
    const { updateRanges } = attribute;
    const floats = attribute.itemSize << PAGE_SHIFT;
    let listed = 0;
    for (let page = 0, end = 0; page < pages.length; page++) {
      if (!pages[page]) continue;
      const start = page * floats;
      if (listed === 0 || start - end > BRIDGED_FLOATS) {
        spare[listed] ??= { start: 0, count: 0 };
        spare[listed].start = start;
        updateRanges[listed] = spare[listed++];
      }
      end = start + floats;
      spare[listed - 1].count = end - spare[listed - 1].start;
    }
    updateRanges.length = listed;
    attribute.needsUpdate = true;
  }

  /** How far an instance extends from its foot along each axis. */
  private reachOf(slot: number): MutableVec3 {
    const { x, y, z } = this.extent;
    const axes = this.mesh.instanceMatrix.array;
    const at = slot * 16;
    return reach.set(
      x * Math.abs(axes[at]) + y * Math.abs(axes[at + 4]) + z * Math.abs(axes[at + 8]),
      x * Math.abs(axes[at + 1]) + y * Math.abs(axes[at + 5]) + z * Math.abs(axes[at + 9]),
      x * Math.abs(axes[at + 2]) + y * Math.abs(axes[at + 6]) + z * Math.abs(axes[at + 10]),
    );
  }

  private assign(slot: number, tile: ScatterTile, index: number): void {
    this.tiles[slot] = tile;
    this.indices[slot] = index;
    tile.slots[index] = slot;
    this.pages[slot >> PAGE_SHIFT] = 1;
    this.hasChanged = true;
  }

  private place(slot: number): void {
    (this.tiles[slot] as ScatterTile).positionOf(this.indices[slot], offset).sub(this.mesh.position);
    const matrices = this.mesh.instanceMatrix.array;
    matrices[slot * 16 + 12] = offset.x;
    matrices[slot * 16 + 13] = offset.y;
    matrices[slot * 16 + 14] = offset.z;
  }

  /** Makes a new mesh, because before r186 WebGPURenderer keeps reading the first buffers that a mesh had. */
  private grow(): void {
    const old = this.mesh;
    this.pages = new Uint8Array(2 * this.pages.length);
    const mesh = new InstanceMesh(old.name, old.geometry, old.material, this.capacity, this.order);
    mesh.instanceMatrix.array.set(old.instanceMatrix.array);
    mesh.instanceColor.array.set(old.instanceColor.array);
    mesh.position.copy(old.position);
    // A game may have set these on the old mesh.
    const { count, visible, customDepthMaterial, customDistanceMaterial } = old;
    this.mesh = Object.assign(mesh, { count, visible, customDepthMaterial, customDistanceMaterial });
    old.parent?.add(mesh).remove(old);
    mesh.updateWorldMatrix(false, false);
    this.outgrown.push(old);
    this.hasGrown = true;
  }
}
