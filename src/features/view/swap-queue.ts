// Spreads the upload of swaps over frames, and reveals each swap whole. A swap's added chunks have the same open edges
// as its removed ones, so it keeps closed any surface that has all the chunks that it removes. An edit may therefore
// overtake queued or fading swaps, provided that they add no chunk that the edit removes.
import type { Chunk } from '../../terrain/chunk.js';
import type { WorldEvents } from '../../world/types.js';
import type { Fade } from './fade.js';

/** Vertices uploaded in a frame: about 10 chunks. */
const FRAME_BUDGET = 4000;
/** The budget is larger while an edit is queued, because the player is waiting to see it. */
const EDIT_FRAME_BUDGET = 320_000;
/** The budget during a world's first load, which takes about 10 ms a frame. */
const LOADING_FRAME_BUDGET = 120_000;
/** At least this share of the backlog goes each frame, so that slow frames cannot fall ever further behind. */
const BACKLOG_SHARE = 1 / 8;

/** What a renderer must do to show chunks. */
export interface ChunkSink {
  /** Stores a chunk without drawing it. */
  upload(chunk: Chunk): void;
  show(chunk: Chunk): void;
  erase(chunk: Chunk): void;
}

type SwapEvent = WorldEvents['swap'];

export const vertexCountOf = ({ positions }: Pick<Chunk, 'positions'>): number => positions.length / 3;

/** Several swaps combined into one. A chunk that one adds and a later one removes drops out. */
class MergedSwap {
  readonly toUpload = new Map<number, Chunk>();
  readonly uploaded = new Map<number, Chunk>();
  readonly removed: Chunk[] = [];
  verticesLeft = 0;
  hasEdit = false;
  /** The revision of the last edit that was merged in. */
  revision = 0;

  constructor(private readonly sink: ChunkSink) {}

  adds({ id }: Chunk): boolean {
    return this.toUpload.has(id) || this.uploaded.has(id);
  }

  merge({ added, removed, cause, revision }: SwapEvent): void {
    if (cause === 'edit') [this.hasEdit, this.revision] = [true, revision];
    for (const chunk of removed) {
      if (this.toUpload.delete(chunk.id)) this.verticesLeft -= vertexCountOf(chunk);
      else if (this.uploaded.delete(chunk.id)) this.sink.erase(chunk);
      else this.removed.push(chunk);
    }
    for (const chunk of added) {
      this.toUpload.set(chunk.id, chunk);
      this.verticesLeft += vertexCountOf(chunk);
    }
  }

  /** Returns the number of vertices uploaded, which may exceed `allowed` by one chunk. */
  upload(allowed: number): number {
    let spent = 0;
    for (const chunk of this.toUpload.values()) {
      if (spent >= allowed) break;
      this.sink.upload(chunk);
      this.toUpload.delete(chunk.id);
      this.uploaded.set(chunk.id, chunk);
      spent += vertexCountOf(chunk);
    }
    this.verticesLeft -= spent;
    return spent;
  }

  reveal(): void {
    for (const chunk of this.removed) this.sink.erase(chunk);
    for (const chunk of this.uploaded.values()) this.sink.show(chunk);
  }
}

/** The swaps that are not yet on show. Waiting swaps are merged, which bounds how far the view can lag. */
export class SwapQueue {
  /** Edits that depend on no other queued swap, and so go first. */
  private urgent: MergedSwap | null = null;
  /** The swap to reveal next. Nothing more is merged into it, or it might never be complete. */
  private due: MergedSwap | null = null;
  private waiting: MergedSwap | null = null;

  constructor(
    private readonly sink: ChunkSink,
    private readonly fade: Fade,
    /** The revision of the last edit that is on show. */
    public revision: number,
  ) {}

  get isEmpty(): boolean {
    return !(this.urgent || this.due || this.waiting);
  }

  push(swap: SwapEvent): void {
    const mustWaitFor = (queued: MergedSwap | null): boolean =>
      queued !== null && (queued.hasEdit || swap.removed.some((chunk) => queued.adds(chunk)));
    const stage = swap.cause === 'edit' && !mustWaitFor(this.due) && !mustWaitFor(this.waiting) ? 'urgent' : 'waiting';
    this[stage] ??= new MergedSwap(this.sink);
    this[stage].merge(swap);
  }

  /** Does one frame's work. */
  advance(isFirstLoad = false): void {
    const { urgent, fade } = this;
    const backlog = (this.due?.verticesLeft ?? 0) + (this.waiting?.verticesLeft ?? 0);
    const budget = Math.max(isFirstLoad ? LOADING_FRAME_BUDGET : FRAME_BUDGET, backlog * BACKLOG_SHARE);
    let spent = 0;
    if (urgent) {
      spent += urgent.upload(Math.max(EDIT_FRAME_BUDGET, urgent.verticesLeft * BACKLOG_SHARE));
      if (urgent.toUpload.size > 0) return;
      if (urgent.removed.some((chunk) => fade.isEntering(chunk))) fade.finish();
      this.reveal(urgent);
      this.urgent = null;
    }
    for (;;) {
      const editWaits = this.due?.hasEdit || this.waiting?.hasEdit;
      if (!this.due && (editWaits || !fade.isRunning)) [this.due, this.waiting] = [this.waiting, null];
      const next = this.due ?? this.waiting;
      if (!next) return;
      spent += next.upload((editWaits ? Math.max(budget, EDIT_FRAME_BUDGET) : budget) - spent);
      if (next !== this.due || next.toUpload.size > 0) return;
      this.due = null;
      fade.finish();
      if (editWaits) this.reveal(next);
      else fade.start(next.uploaded, next.removed);
    }
  }

  clear(): void {
    this.urgent = this.due = this.waiting = null;
  }

  private reveal(swap: MergedSwap): void {
    swap.reveal();
    this.revision = Math.max(this.revision, swap.revision);
  }
}
