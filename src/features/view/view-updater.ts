// The part of a terrain view that needs no renderer: it decides which chunks to upload, show and fade in each frame.
import { type ExtensionHost, hostOf, type Unsubscribe } from '../../world/extension.js';
import type { World } from '../../world/types.js';
import { Fade, type FadeSink } from './fade.js';
import { type ChunkSink, SwapQueue } from './swap-queue.js';

/** Passes a world's swaps to a renderer's `sink`, so that the drawn surface is closed in every frame. */
export class ViewUpdater {
  private readonly host: ExtensionHost;
  private readonly fade: Fade;
  private readonly queue: SwapQueue;
  private readonly subscriptions: Unsubscribe[];
  /** The first load lasts until the world has come to rest, and the view has shown all of it. */
  private firstLoad: 'awaited' | 'streaming' | 'uploading' | 'over' = 'awaited';
  /** The revision of the last edit that entered the queue. */
  private queuedRevision: number;

  constructor(world: World, sink: ChunkSink & FadeSink, fadeSeconds: number) {
    this.host = hostOf(world);
    const revision = this.host.shownRevision;
    this.fade = new Fade(sink, fadeSeconds);
    this.queue = new SwapQueue(sink, this.fade, revision);
    this.queuedRevision = revision;

    const shown = [...world.chunks()];
    if (shown.length > 0) this.queue.push({ added: shown, removed: [], cause: 'view', revision });
    const stopSwaps = world.on('swap', (swap) => {
      if (swap.cause === 'edit') this.queuedRevision = swap.revision;
      this.queue.push(swap);
    });
    const stopProgress = world.on('progress', ({ done, total }) => {
      this.firstLoad = done < total ? 'streaming' : 'uploading';
      if (done >= total) stopProgress();
    });
    this.subscriptions = [stopSwaps, stopProgress];
  }

  /** The revision of the last edit that the sink shows. */
  get revision(): number {
    return this.queue.revision;
  }

  /** True while a swap is queued or fading in. */
  get pending(): boolean {
    return !this.queue.isEmpty || this.fade.isRunning;
  }

  /** Does one frame's work. */
  update(): void {
    this.fade.advance(performance.now() / 1000);
    this.queueUnseenEdits();
    this.queue.advance(this.firstLoad === 'streaming' || this.firstLoad === 'uploading');
    if (this.firstLoad === 'uploading' && this.queue.isEmpty) this.firstLoad = 'over';
  }

  finishFade(): void {
    this.fade.finish();
  }

  dispose(): void {
    for (const unsubscribe of this.subscriptions) unsubscribe();
    this.fade.finish();
    this.queue.clear();
  }

  /** An edit that changes no chunk brings no swap, but `revision` must still reach it, or its pieces would not show. */
  private queueUnseenEdits(): void {
    const revision = this.host.shownRevision;
    if (revision <= this.queuedRevision) return;
    this.queuedRevision = revision;
    this.queue.push({ added: [], removed: [], cause: 'edit', revision });
  }
}
