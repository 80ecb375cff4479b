// The terrain's colliders: one trimesh for each block that is held, or was a moment ago. They are made and removed by
// need alone, never because a worker has answered, so a simulation does not depend on the workers' timing.

import { largestComponent, subtract, type Vec3, vec3, ZERO } from '../../base/maths/vector.js';
import { placesIn, type Range, type Sweep } from '../../features/colliders/swept-blocks.js';
import { unpackMesh } from '../../terrain/mesh/chunk.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import type { SampleBox } from '../../volume/sample-box.js';
import { type BlockCoordinates, type BlockMeshes, keyOf, readsAny } from '../../world/block-meshes.js';
import type { ExtensionHost } from '../../world/extension.js';
import type { Origin } from './origin.js';
import type { Collider, ColliderDesc, Rapier, RapierWorld } from './rapier-api.js';

/** How many updates a block outlives its last holder, and how many blocks may do so. */
const LINGERING_UPDATES = 120;
const MAX_LINGERING = 2048;

/**
 * The ground's contact skin, in Rapier's allowed penetrations. Its continuous detection does not know inner edges from
 * outer ones, and would stop a fast box at each. On this skin the box slides just clear of them.
 */
const SKIN = 2;
/** In voxels: a gap between blocks that no body notices. */
const TOLERANCE = 1e-4;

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
  readonly place: BlockCoordinates;
  holders: number;
  /** Both are null where the block has no surface. */
  trimesh: Trimesh | null;
  collider: Collider | null;
  /** What Rapier's float32 lost of the collider's position. Its vertices make that up, or far blocks would not meet. */
  rounding: Vec3;
  /** The last update in which it got a new shape or position. */
  reshapedAt: number;
}

const isSameArray = (a: Float32Array | Uint32Array, b: Float32Array | Uint32Array): boolean =>
  a.length === b.length && a.every((value: number, i: number) => value === b[i]);

const isSameTrimesh = (a: Trimesh | null, b: Trimesh | null): boolean =>
  a && b ? isSameArray(a.vertices, b.vertices) && isSameArray(a.indices, b.indices) : a === b;

const roundingOf = (point: Vec3): Vec3 =>
  subtract(point, vec3(Math.fround(point.x), Math.fround(point.y), Math.fround(point.z)));

export class Ground {
  /** Counts updates. */
  now = 0;
  readonly handles = new Set<number>();
  private readonly meshes: BlockMeshes;
  private readonly tiles = new Map<string, Tile>();
  private readonly stale = new Set<Tile>();
  /** Those that nobody holds, and since when. Oldest first. */
  private readonly lingering = new Map<Tile, number>();

  constructor(
    private readonly host: ExtensionHost,
    private readonly rapier: Rapier,
    private readonly rapierWorld: RapierWorld,
    private readonly origin: Origin,
    private readonly finish: Finish,
  ) {
    this.meshes = host.createBlockMeshes();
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
    return placesIn(this.host.surface, range, path).map((place) => {
      const key = keyOf(place);
      let tile = this.tiles.get(key);
      if (!tile) {
        tile = { key, place, holders: 0, trimesh: null, collider: null, rounding: ZERO, reshapedAt: -1 };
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
    for (const place of placesIn(this.host.surface, range, path)) {
      const key = keyOf(place);
      if (!this.tiles.has(key)) this.meshes.prefetch(key, place, this.now);
    }
  }

  /** Only takes note: a commit comes between frames, and the Rapier world changes in `update` alone. */
  markEdited(changed: readonly SampleBox[]): void {
    this.meshes.forget(changed);
    for (const tile of this.tiles.values()) if (readsAny(tile.place, changed)) this.stale.add(tile);
  }

  /** Call it when the origin has moved. */
  followOrigin(): void {
    const tolerance = TOLERANCE * this.host.surface.kernel.image.voxelSize;
    for (const tile of this.tiles.values()) {
      const { trimesh, collider, rounding } = tile;
      if (!trimesh || !collider?.isValid()) continue;
      const position = this.positionOf(tile);
      collider.setTranslation(position);
      tile.reshapedAt = this.now + 1;
      // A new shape loses its contacts, so the old one is kept where it will do.
      if (largestComponent(subtract(roundingOf(position), rounding)) > tolerance) {
        collider.setShape(this.describe(tile, trimesh).shape);
      }
    }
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
    const trimesh = this.trimeshOf(tile.place);
    // Paint changes no shape, and so wakes nothing.
    if (isSameTrimesh(trimesh, tile.trimesh)) return;
    tile.trimesh = trimesh;
    tile.reshapedAt = this.now;
    if (!trimesh) {
      this.removeCollider(tile);
      return;
    }
    const description = this.describe(tile, trimesh);
    // Rapier's queries would not see a new collider until after the next step.
    if (tile.collider?.isValid()) {
      tile.collider.setShape(description.shape);
      return;
    }
    this.removeCollider(tile);
    const { friction, restitution, collisionGroups } = this.finish;
    description.setFriction(friction).setRestitution(restitution).setCollisionGroups(collisionGroups);
    description.setContactSkin(this.skin);
    tile.collider = this.rapierWorld.createCollider(description);
    this.handles.add(tile.collider.handle);
  }

  /** In Rapier's coordinates. */
  private positionOf({ place: { x, y, z } }: Tile): Vec3 {
    const { kernel } = this.host.surface;
    return this.origin.toRapier(
      vec3(kernel.snap(x * BLOCK_SIDE), kernel.snap(y * BLOCK_SIDE), kernel.snap(z * BLOCK_SIDE)),
    );
  }

  private describe(tile: Tile, { vertices, indices }: Trimesh): ColliderDesc {
    const { ColliderDesc, TriMeshFlags } = this.rapier;
    const position = this.positionOf(tile);
    tile.rounding = roundingOf(position);
    const lost = [tile.rounding.x, tile.rounding.y, tile.rounding.z];
    const moved = largestComponent(tile.rounding) > 0 ? vertices.map((value, i) => value + lost[i % 3]) : vertices;
    const description = ColliderDesc.trimesh(moved, indices, TriMeshFlags.FIX_INTERNAL_EDGES);
    return description.setTranslation(position.x, position.y, position.z);
  }

  private trimeshOf(place: BlockCoordinates): Trimesh | null {
    const packed = this.meshes.take(place);
    if (!packed) return null;
    const { positions, indices } = unpackMesh(packed);
    return { vertices: positions, indices: new Uint32Array(indices) };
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
