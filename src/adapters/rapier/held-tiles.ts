// The ground that one body holds.
import { KarstError } from '../../base/error.js';
import { largestComponent, subtract } from '../../base/maths/vector.js';
import { isSameRange, type Range, rangeOf, type Sweep, samplesOf } from '../../features/colliders/swept-blocks.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import { grown, type SampleBox, shareSamples } from '../../volume/sample-box.js';
import type { Collider } from './rapier-api.js';
import { ahead } from './reach.js';
import type { Ground, Tile } from './terrain-colliders.js';

/** In voxels: the longest side of the box that one body may ask ground for. */
const MAX_REACH = 1024;
/** Updates between two looks ahead. Each looks several times as far. */
const EXPECTING_PERIOD = 8;

export class Claim {
  /** Whether an edit has touched it since the last `cover`. */
  isEdited = false;
  private tiles: readonly Tile[] = [];
  private range: Range | null = null;
  /** Whether it holds only a path through the range. */
  private isPartial = false;
  private expected: Range | null = null;
  private expectedAt = 0;

  constructor(
    private readonly ground: Ground,
    private readonly voxelSize: number,
  ) {}

  get isReshaped(): boolean {
    return this.tiles.some((tile) => tile.reshapedAt === this.ground.now);
  }

  /** The colliders that Rapier's queries could not wholly see before the last step. */
  get newColliders(): Collider[] {
    const isNew = (tile: Tile): boolean => tile.reshapedAt === this.ground.now - 1;
    return this.tiles.flatMap((tile) => (isNew(tile) && tile.collider?.isValid() ? [tile.collider] : []));
  }

  markEdited(changed: readonly SampleBox[]): void {
    if (!this.range || this.isEdited) return;
    const read = grown(samplesOf(this.range), 1);
    this.isEdited = changed.some((box) => shareSamples(box, read));
  }

  /** Returns the refusal of a body that is too large, rather than throwing it: the others must still be served. */
  cover(sweep: Sweep): KarstError | null {
    const { ground, voxelSize } = this;
    const across = largestComponent(subtract(sweep.max, sweep.min));
    if (across > MAX_REACH * voxelSize) {
      const limit = `${MAX_REACH} voxels (${MAX_REACH * voxelSize} m)`;
      const remedy = 'Leave it out with `follow`, or use larger voxels.';
      return new KarstError('limit', `A body needs ground ${across} m across, past the limit of ${limit}. ${remedy}`);
    }
    // A short move takes its whole box, so that the same range means the same tiles.
    const isLong = largestComponent(sweep.travel) > BLOCK_SIDE * voxelSize;
    const range = rangeOf(sweep, voxelSize);
    if (isLong || this.isPartial || this.isEdited || !this.range || !isSameRange(range, this.range)) {
      const tiles = ground.hold(range, isLong ? sweep : null);
      ground.release(this.tiles);
      this.tiles = tiles;
      this.range = range;
      this.isPartial = isLong;
      if (this.isEdited) this.expected = null;
      this.isEdited = false;
    }
    const isDue = isLong || !this.expected || ground.now - this.expectedAt >= EXPECTING_PERIOD;
    if (isDue && ground.hasWorkers) this.expect(ahead(sweep, voxelSize));
    return null;
  }

  release(): void {
    this.ground.release(this.tiles);
  }

  private expect(sweep: Sweep): void {
    const range = rangeOf(sweep, this.voxelSize);
    this.expectedAt = this.ground.now;
    if (this.expected && isSameRange(range, this.expected)) return;
    this.expected = range;
    this.ground.expect(range, sweep);
  }
}
