// The terrain's colliders: one trimesh for each block that is held, or was a moment ago. They are made and removed by
// need alone, never because a worker has answered, so a simulation does not depend on the workers' timing.
import { type Vec3, vec3 } from '../core/geometry.js';
import { unpackMesh } from '../mesh/unpack.js';
import { BLOCK_SIDE } from '../storage/block.js';
import type { SampleBox } from '../storage/octree.js';
import type { Engine } from '../world/engine.js';
import { keyOf, type Place, placesIn, type Range, readsAny, type Sweep } from './blocks.js';
import { Meshes } from './meshes.js';
import type { Collider, Rapier, RapierWorld } from './rapier.js';

/** How many updates a block outlives its last holder, and how many blocks may do so. */
const LINGERING_UPDATES = 120;
const MAX_LINGERING = 2048;

/**
 * The ground's contact skin, in Rapier's allowed penetrations. Its continuous detection does not know inner edges from
 * outer ones, and would stop a fast box at each. On this skin the box slides just clear of them.
 */
const SKIN = 2;

export interface Finish {
  readonly friction: number;
  readonly restitution: number;
  readonly collisionGroups: number;
}

interface Trimesh {
  readonly vertices: Float32Array;
  readonly indices: Uint32Array;
}

export interface Tile {
  readonly key: string;
  readonly place: Place;
  holders: number;
  /** Both are null where the block has no surface. */
  trimesh: Trimesh | null;
  collider: Collider | null;
  /** The last update in which it got a new shape. */
  reshapedAt: number;
}

const isSameArray = (a: Float32Array | Uint32Array, b: Float32Array | Uint32Array): boolean =>
  a.length === b.length && a.every((value: number, i: number) => value === b[i]);

const isSameTrimesh = (a: Trimesh | null, b: Trimesh | null): boolean =>
  a && b ? isSameArray(a.vertices, b.vertices) && isSameArray(a.indices, b.indices) : a === b;

export class Ground {
  /** Counts updates. */
  now = 0;
  readonly handles = new Set<number>();
  private readonly meshes: Meshes;
  private readonly tiles = new Map<string, Tile>();
  private readonly stale = new Set<Tile>();
  /** Those that nobody holds, and since when. Oldest first. */
  private readonly lingering = new Map<Tile, number>();

  constructor(
    private readonly engine: Engine,
    private readonly rapier: Rapier,
    private readonly rapierWorld: RapierWorld,
    private readonly finish: Finish,
  ) {
    this.meshes = new Meshes(engine);
  }

  get hasWorkers(): boolean {
    return this.meshes.hasWorkers;
  }

  /** In metres. */
  get skin(): number {
    const { integrationParameters, lengthUnit } = this.rapierWorld;
    return SKIN * integrationParameters.normalizedAllowedLinearError * lengthUnit;
  }

  hold(range: Range, path: Sweep | null): Tile[] {
    return placesIn(this.engine.surface, range, path).map((place) => {
      const key = keyOf(place);
      let tile = this.tiles.get(key);
      if (!tile) {
        tile = { key, place, holders: 0, trimesh: null, collider: null, reshapedAt: -1 };
        this.tiles.set(key, tile);
        this.build(tile);
      }
      tile.holders++;
      this.lingering.delete(tile);
      return tile;
    });
  }

  release(tiles: readonly Tile[]): void {
    for (const tile of tiles) if (--tile.holders === 0) this.lingering.set(tile, this.now);
  }

  /** Has the workers mesh what may soon be held. */
  expect(range: Range, path: Sweep): void {
    for (const place of placesIn(this.engine.surface, range, path)) {
      const key = keyOf(place);
      if (!this.tiles.has(key)) this.meshes.order(key, place, this.now);
    }
  }

  /** Only takes note: a commit comes between frames, and the Rapier world changes in `update` alone. */
  markEdited(changed: readonly SampleBox[]): void {
    this.meshes.forget(changed);
    for (const tile of this.tiles.values()) if (readsAny(tile.place, changed)) this.stale.add(tile);
  }

  /** Call it once every holder has its tiles. */
  finishUpdate(): void {
    for (const tile of this.stale) {
      if (tile.holders === 0) this.remove(tile);
      else this.build(tile);
    }
    this.stale.clear();
    for (const [tile, since] of this.lingering) {
      if (this.now - since < LINGERING_UPDATES && this.lingering.size <= MAX_LINGERING) break;
      this.remove(tile);
    }
    this.meshes.expire(this.now);
    this.meshes.dispatch();
  }

  dispose(): void {
    for (const tile of this.tiles.values()) this.remove(tile);
    this.stale.clear();
    this.meshes.clear();
  }

  private build(tile: Tile): void {
    const { kernel } = this.engine.surface;
    const { x, y, z } = tile.place;
    const origin = vec3(kernel.snap(x * BLOCK_SIDE), kernel.snap(y * BLOCK_SIDE), kernel.snap(z * BLOCK_SIDE));
    const trimesh = this.trimeshOf(tile.place, origin);
    // Paint changes no shape, and so wakes nothing.
    if (isSameTrimesh(trimesh, tile.trimesh)) return;
    tile.trimesh = trimesh;
    tile.reshapedAt = this.now;
    if (!trimesh) {
      this.removeCollider(tile);
      return;
    }
    const { ColliderDesc, TriMeshFlags } = this.rapier;
    const description = ColliderDesc.trimesh(trimesh.vertices, trimesh.indices, TriMeshFlags.FIX_INTERNAL_EDGES);
    // Rapier's queries would not see a new collider until after the next step.
    if (tile.collider?.isValid()) {
      tile.collider.setShape(description.shape);
      return;
    }
    this.removeCollider(tile);
    const { friction, restitution, collisionGroups } = this.finish;
    description.setFriction(friction).setRestitution(restitution).setCollisionGroups(collisionGroups);
    description.setContactSkin(this.skin);
    tile.collider = this.rapierWorld.createCollider(description.setTranslation(origin.x, origin.y, origin.z));
    this.handles.add(tile.collider.handle);
  }

  private trimeshOf(place: Place, origin: Vec3): Trimesh | null {
    const packed = this.meshes.take(place);
    if (!packed) return null;
    const { positions, indices } = unpackMesh(packed);
    // Rapier rounds the origin to a float32. The vertices take up the difference, or far blocks would not meet.
    const lost = [origin.x, origin.y, origin.z].map((metres) => metres - Math.fround(metres));
    return { vertices: positions.map((value, i) => value + lost[i % 3]), indices: new Uint32Array(indices) };
  }

  private remove(tile: Tile): void {
    this.removeCollider(tile);
    this.tiles.delete(tile.key);
    this.lingering.delete(tile);
  }

  private removeCollider(tile: Tile): void {
    const { collider } = tile;
    if (!collider) return;
    if (this.rapierWorld.colliders && collider.isValid()) this.rapierWorld.removeCollider(collider, true);
    this.handles.delete(collider.handle);
    tile.collider = null;
  }
}
