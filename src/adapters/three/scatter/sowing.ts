// Hands the layers' tiles to the workers, one short job at a time.

import type { WorkerHandle } from '../../../base/threads/pool.js';
import { Sower } from '../../../features/scatter/sower.js';
import type { Segment } from '../../../kernels/kernel.js';
import type { Engine } from '../../../world/engine.js';
import { runSideJob } from '../side-job.js';
import type { Stand } from './stand.js';

/** In milliseconds: how long a job may take on the hand that also edits, and on another. */
const SHORT_JOB = 2;
const LONG_JOB = 10;
const MAX_JOB_TILES = 512;
/** Tiles of one layer to look at, each time that work is sought. */
const EFFORT = 768;

/** The covers that each hand holds. A world may have several Scatters. */
const loaded = new WeakMap<WorkerHandle, readonly Segment[]>();

/** For the calling thread, where it does the work. */
const ownSowers = new WeakMap<WorkerHandle, Sower>();

export class Sowing {
  isStopped = false;
  private isBusy = false;
  private turn = 0;
  private readonly wanted = new Int32Array(3 * MAX_JOB_TILES);

  constructor(
    private readonly engine: Engine,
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
    const { engine, covers } = this;
    const { rule } = stand.plan;
    this.isBusy = true;
    const harvest = await runSideJob(engine, (hand) => {
      const lacksCovers = rule.cover !== 0 && loaded.get(hand) !== covers;
      if (lacksCovers) loaded.set(hand, covers);
      const milliseconds = hand === engine.pool.hands[0] ? SHORT_JOB : LONG_JOB;
      const order = { rule, tiles, milliseconds, covers: lacksCovers ? covers : undefined };
      return {
        onWorker: () => hand.sow?.(order),
        here() {
          const sower = ownSowers.get(hand) ?? new Sower(engine.surface.kernel);
          ownSowers.set(hand, sower);
          return sower.sow(order);
        },
      };
    });
    // The same job would fail again.
    if (!harvest) this.stop();
    else if (!this.isStopped) stand.receive(tiles, harvest);
    this.isBusy = false;
    this.seek();
  }
}
