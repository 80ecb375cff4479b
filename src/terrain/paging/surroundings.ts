// Keeps the ground around something that moves in memory, where the store cannot be read at once.
import type { KarstError } from '../../base/error.js';
import type { Octree } from '../../volume/octree.js';
import { containsSamples, grown, type SampleBox } from '../../volume/sample-box.js';
import type { Hold, Pager } from './pager.js';
import { isStoreFailure, reportAndRest } from './retry.js';

/** In voxels: loading starts this far before the ground is needed, and takes in so much beyond what is needed. */
const LEAD = 16;
const SLACK = 48;

export class Surroundings {
  /** Resolves when the box last asked for is in memory, or has turned out to be damaged. */
  loaded: Promise<void> = Promise.resolve();
  private ready: Hold | undefined;
  private next: Hold | undefined;

  constructor(
    private readonly pager: Pager,
    private readonly ground: { readonly edits: Octree },
    private readonly onError: (error: KarstError) => void,
  ) {}

  /** Keeps a box in memory, in place of the one before. Returns whether it is there yet. */
  keep(box: SampleBox): boolean {
    if (!this.pager.source.waits) return true;
    if (!this.next || !containsSamples(this.next.box, grown(box, LEAD))) this.loaded = this.load(grown(box, SLACK));
    return this.ready !== undefined && containsSamples(this.ready.box, box);
  }

  release(): void {
    for (const hold of [this.ready, this.next]) hold?.release();
    this.ready = this.next = undefined;
  }

  private async load(box: SampleBox): Promise<void> {
    const hold = this.pager.hold(this.ground.edits, box);
    if (this.next !== this.ready) this.next?.release();
    this.next = hold;
    try {
      await hold.loaded;
      if (hold !== this.next) return;
      this.ready?.release();
      this.ready = hold;
    } catch (error) {
      if (this.pager.isClosed) return;
      if (!isStoreFailure(error)) return this.onError(error as KarstError);
      await reportAndRest(this.onError, error);
      if (hold === this.next && !this.pager.isClosed) await this.load(box);
    }
  }
}
