// Asks the workers for the tiles that the layers lack, in short jobs.

import type { Segment } from '../../kernels/kernel.js';
import type { ExtensionHost } from '../../world/extension.js';
import type { LayerStreamer } from './layer-streamer.js';
import { scatterJob } from './placement.js';
import workerScript from './scatter-worker.ts?inline-worker';

/** In milliseconds: how long a job may take on the thread that also edits, and on another. */
const SHORT_JOB = 2;
const LONG_JOB = 10;
const MAX_JOB_TILES = 192;
/** A worker has its next job at hand while the calling thread is busy with a frame. */
const JOBS_PER_WORKER = 3;
/** How many tiles of one layer are scanned in each search for missing ones. */
const MAX_TILES_SCANNED = 768;

/** The `cover` programs that each thread holds. They can be another loader's, because a world may have several. */
const programsByThread = new WeakMap<object, readonly Segment[]>();

export class TileLoader {
  isStopped = false;
  private jobs = 0;
  private turn = 0;
  private readonly wanted = new Int32Array(3 * MAX_JOB_TILES);

  constructor(
    private readonly host: ExtensionHost,
    private layers: readonly LayerStreamer[],
    private readonly coverPrograms: readonly Segment[],
  ) {}

  /** Starts jobs, until enough are under way or nothing is wanted. The layers take turns. */
  requestTiles(): void {
    const { host, layers, wanted } = this;
    const most = host.hasWorkers ? JOBS_PER_WORKER * host.threadsFor(scatterJob) : 1;
    for (let idle = 0; idle < layers.length && this.jobs < most && !this.isStopped; ) {
      const layer = layers[this.turn++ % layers.length];
      const listed = layer.grid.list(wanted, MAX_TILES_SCANNED);
      idle = listed > 0 ? 0 : idle + 1;
      if (listed > 0) void this.load(layer, wanted.slice(0, listed));
    }
  }

  stop(): void {
    this.isStopped = true;
    this.layers = [];
  }

  private async load(layer: LayerStreamer, tiles: Int32Array): Promise<void> {
    const { host, coverPrograms } = this;
    const { rule } = layer.spec;
    this.jobs++;
    layer.grid.setAsked(tiles, true);
    const placed = await host.runJob(scatterJob, workerScript, ({ id, isShared }) => {
      const lacksPrograms = rule.cover !== 0 && programsByThread.get(id) !== coverPrograms;
      if (lacksPrograms) programsByThread.set(id, coverPrograms);
      return {
        rule,
        tiles,
        milliseconds: isShared ? SHORT_JOB : LONG_JOB,
        coverPrograms: lacksPrograms ? coverPrograms : undefined,
      };
    });
    layer.grid.setAsked(tiles, false);
    // The same job would fail again.
    if (!placed) this.stop();
    else if (!this.isStopped) layer.receive(tiles, placed);
    this.jobs--;
    this.requestTiles();
  }
}
