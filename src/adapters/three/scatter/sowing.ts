// Hands the layers' tiles to the workers, one short job at a time.

import { scatterJob } from '../../../features/scatter/placement.js';
import type { Segment } from '../../../kernels/kernel.js';
import type { ExtensionHost } from '../../../world/extension.js';
import type { Stand } from './stand.js';

/** In milliseconds: how long a job may take on the thread that also edits, and on another. */
const SHORT_JOB = 2;
const LONG_JOB = 10;
const MAX_JOB_TILES = 512;
/** Tiles of one layer to look at, each time that work is sought. */
const EFFORT = 768;

/** The covers that each thread holds. A world may have several Scatters. */
const loaded = new WeakMap<object, readonly Segment[]>();

export class Sowing {
  isStopped = false;
  private isBusy = false;
  private turn = 0;
  private readonly wanted = new Int32Array(3 * MAX_JOB_TILES);

  constructor(
    private readonly host: ExtensionHost,
    private stands: readonly Stand[],
    private readonly covers: readonly Segment[],
  ) {}

  /** Starts a job, unless one is under way or nothing is wanted. The layers take turns. */
  seek(): void {
    const { stands, wanted } = this;
    for (let tried = 0; tried < stands.length && !this.isBusy && !this.isStopped; tried++) {
      const stand = stands[this.turn++ % stands.length];
      const listed = stand.survey.list(wanted, EFFORT);
      if (listed > 0) void this.sow(stand, wanted.slice(0, listed));
    }
  }

  stop(): void {
    this.isStopped = true;
    this.stands = [];
  }

  private async sow(stand: Stand, tiles: Int32Array): Promise<void> {
    const { host, covers } = this;
    const { rule } = stand.plan;
    this.isBusy = true;
    const harvest = await host.runJob(scatterJob, ({ id, isShared }) => {
      const lacksCovers = rule.cover !== 0 && loaded.get(id) !== covers;
      if (lacksCovers) loaded.set(id, covers);
      return { rule, tiles, milliseconds: isShared ? SHORT_JOB : LONG_JOB, covers: lacksCovers ? covers : undefined };
    });
    // The same job would fail again.
    if (!harvest) this.stop();
    else if (!this.isStopped) stand.receive(tiles, harvest);
    this.isBusy = false;
    this.seek();
  }
}
