// The tiles of the terrain that one body holds, so that their colliders exist while it can reach them.

import { KarstError } from '../../base/error.js';
import { largestComponent, subtract } from '../../base/maths/vector.js';
import { sweepAhead } from '../../features/colliders/reach.js';
import {
  type BlockRange,
  isSameRange,
  rangeOf,
  type Sweep,
  samplesOf,
  shareBlocks,
} from '../../features/colliders/swept-blocks.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import { grown, type SampleBox, shareSamples } from '../../volume/sample-box.js';
import type { Collider } from './rapier-api.js';
import type { ColliderTile, TerrainColliders } from './terrain-colliders.js';

/** In voxels: the longest side of the box that one body may ask ground for. */
const MAX_REACH = 1024;
/** The updates between two prefetches. Each looks several times as far ahead as the body moves meanwhile. */
const PREFETCH_PERIOD = 8;

export class HeldTiles {
  /** Whether an edit has touched the held range since the last `cover`. */
  isEdited = false;
  private tiles: readonly ColliderTile[] = [];
  private range: BlockRange | null = null;
  /** Whether only a path through the range is held. */
  private isPartial = false;
  /** Whether holding the range stopped at a missing tile. */
  private isCutShort = false;
  private prefetched: BlockRange | null = null;
  private prefetchedAt = 0;

  constructor(
    private readonly terrain: TerrainColliders,
    private readonly voxelSize: number,
  ) {}

  /** Whether some of the ground could not be read yet. */
  get isMissing(): boolean {
    const { missing } = this.terrain;
    return this.isCutShort || (missing.size > 0 && this.tiles.some((tile) => missing.has(tile)));
  }

  /** Whether the two ranges share a block, as they do for any two bodies that may touch. */
  meets({ range }: HeldTiles): boolean {
    return !!range && !!this.range && shareBlocks(range, this.range);
  }

  get isReshaped(): boolean {
    return this.tiles.some((tile) => tile.reshapedAt === this.terrain.now);
  }

  /** The colliders that Rapier's queries could not wholly see before the last step. */
  get newColliders(): Collider[] {
    const isNew = (tile: ColliderTile): boolean => tile.reshapedAt === this.terrain.now - 1;
    return this.tiles.flatMap((tile) => (isNew(tile) && tile.collider?.isValid() ? [tile.collider] : []));
  }

  markEdited(changed: readonly SampleBox[]): void {
    if (!this.range || this.isEdited) return;
    const read = grown(samplesOf(this.range), 1);
    this.isEdited = changed.some((box) => shareSamples(box, read));
  }

  /**
   * Holds the tiles of a sweep. A sweep that is too large gives an error, which is returned so that other bodies still
   * get theirs.
   */
  cover(sweep: Sweep): KarstError | null {
    const { terrain, voxelSize } = this;
    const across = largestComponent(subtract(sweep.max, sweep.min));
    if (across > MAX_REACH * voxelSize) {
      const limit = `${MAX_REACH} voxels (${MAX_REACH * voxelSize} m)`;
      const remedy = 'Leave it out with `follow`, or use larger voxels.';
      return new KarstError('limit', `A body needs ground ${across} m across, past the limit of ${limit}. ${remedy}`);
    }
    // A short move takes its whole box, so that the same range means the same tiles.
    const isLong = largestComponent(sweep.travel) > BLOCK_SIDE * voxelSize;
    const range = rangeOf(sweep, voxelSize);
    const isOutdated = this.isPartial || this.isEdited || this.isMissing;
    if (isLong || isOutdated || !this.range || !isSameRange(range, this.range)) {
      const tiles: ColliderTile[] = [];
      this.isCutShort = !terrain.hold(range, isLong ? sweep : null, tiles);
      terrain.release(this.tiles);
      this.tiles = tiles;
      this.range = range;
      this.isPartial = isLong;
      if (this.isEdited) this.prefetched = null;
      this.isEdited = false;
    }
    const isDue = isLong || !this.prefetched || terrain.now - this.prefetchedAt >= PREFETCH_PERIOD;
    if (isDue && terrain.hasWorkers && !this.isCutShort) this.prefetch(sweepAhead(sweep, voxelSize));
    return null;
  }

  release(): void {
    this.terrain.release(this.tiles);
  }

  private prefetch(sweep: Sweep): void {
    const range = rangeOf(sweep, this.voxelSize);
    this.prefetchedAt = this.terrain.now;
    if (this.prefetched && isSameRange(range, this.prefetched)) return;
    this.prefetched = range;
    this.terrain.prefetch(range, sweep);
  }
}
