// Gives a block's mesh at once: the one that a worker made ahead of need, or else one made on the spot.

import type { Vec3 } from '../base/maths/vector.js';
import type { PackedMesh } from '../kernels/kernel.js';
import type { WorldPool, WorldWorker } from '../terrain/jobs/worker-jobs.js';
import { excerptFor } from '../terrain/lod/readers.js';
import { packSlots } from '../terrain/lod/slots.js';
import type { Surface } from '../terrain/query/surface.js';
import { BLOCK_SIDE } from '../volume/block.js';
import { overlaps, type SampleBox } from '../volume/sample-box.js';

/** In blocks. */
export type BlockCoordinates = Readonly<Vec3>;

export const keyOf = ({ x, y, z }: BlockCoordinates): string => `${x},${y},${z}`;

/** A mesh also reads the samples next to its block. */
export const readsAny = ({ x, y, z }: BlockCoordinates, boxes: readonly SampleBox[]): boolean =>
  boxes.some((box) => overlaps(box, x * BLOCK_SIDE - 1, y * BLOCK_SIDE - 1, z * BLOCK_SIDE - 1, BLOCK_SIDE + 3));

/** Of the orders that wait for a worker, and of all orders. The oldest give way. */
const MAX_WAITING = 1024;
const MAX_ORDERS = 4096;
/** How many updates an order outlives its last mention. Bodies never reach most of the blocks that they head for. */
const ORDER_LIFE = 600;
const BATCH_BLOCKS = 32;
/** In milliseconds. The edit worker is used only if it is the only one, and then so briefly that no edit notices. */
const BATCH_TIME = 4;
const EDIT_WORKER_BATCH_TIME = 0.5;

interface Order {
  readonly key: string;
  readonly place: BlockCoordinates;
  /** The last update that asked for it. */
  wantedAt: number;
  /** Undefined until a worker has answered. */
  mesh?: PackedMesh | null;
}

export class BlockMeshes {
  /** An edit cancels the orders that it touches, so a late answer goes into an order that nobody reads. */
  private readonly orders = new Map<string, Order>();
  private readonly waiting = new Set<Order>();
  private readonly busy = new Set<WorldWorker>();

  constructor(
    private readonly surface: Surface,
    private readonly pool: WorldPool,
  ) {}

  get hasWorkers(): boolean {
    return this.pool.handles[0]?.isWorker === true;
  }

  take(place: BlockCoordinates): PackedMesh | null {
    const order = this.orders.get(keyOf(place));
    if (order) this.cancel(order);
    if (order?.mesh !== undefined) return order.mesh;
    const { kernel, edits } = this.surface;
    return kernel.meshChunk(edits, place.x * BLOCK_SIDE, place.y * BLOCK_SIDE, place.z * BLOCK_SIDE, 0, 0);
  }

  prefetch(key: string, place: BlockCoordinates, now: number): void {
    const order = this.orders.get(key) ?? { key, place, wantedAt: now };
    order.wantedAt = now;
    // It moves to the end, so the orders stay sorted by `wantedAt`.
    const isKnown = this.orders.delete(key);
    this.orders.set(key, order);
    if (isKnown) return;
    this.waiting.add(order);
    if (this.waiting.size > MAX_WAITING) this.cancel(this.waiting.values().next().value as Order);
    if (this.orders.size > MAX_ORDERS) this.cancel(this.orders.values().next().value as Order);
  }

  forget(changed: readonly SampleBox[]): void {
    for (const order of this.orders.values()) {
      if (!this.waiting.has(order) && readsAny(order.place, changed)) this.cancel(order);
    }
  }

  expire(now: number): void {
    for (const order of this.orders.values()) {
      if (now - order.wantedAt < ORDER_LIFE) return;
      this.cancel(order);
    }
  }

  dispatch(): void {
    const { handles } = this.pool;
    for (const handle of handles.length > 1 ? handles.slice(1) : handles) {
      if (this.waiting.size === 0) return;
      if (handle.isWorker && !this.busy.has(handle)) this.send(handle, handle === handles[0]);
    }
  }

  clear(): void {
    this.orders.clear();
    this.waiting.clear();
  }

  private cancel(order: Order): void {
    this.orders.delete(order.key);
    this.waiting.delete(order);
  }

  private async send(handle: WorldWorker, isEditWorker: boolean): Promise<void> {
    const batch: Order[] = [];
    for (const order of this.waiting) {
      this.waiting.delete(order);
      if (batch.push(order) === BATCH_BLOCKS) break;
    }
    const slots = batch.map(({ place }) => ({ ...place, lod: 0, seams: 0 }));
    const { edits } = excerptFor(slots, this.surface.edits);
    this.busy.add(handle);
    // The pool reports a worker's death, and `take` does without it.
    const meshes = await handle
      .call('mesh', packSlots(slots), edits, isEditWorker ? EDIT_WORKER_BATCH_TIME : BATCH_TIME)
      .catch(() => null);
    this.busy.delete(handle);
    for (const [i, order] of batch.entries()) {
      if (this.orders.get(order.key) !== order) continue;
      if (!meshes) this.cancel(order);
      else if (i < meshes.length) order.mesh = meshes[i];
      else this.waiting.add(order);
    }
    this.dispatch();
  }
}
