// A swap's added chunks have the same open edges as its removed ones. So it keeps any closed surface closed that holds
// all that it removes, and an edit may overtake the swaps, queued or fading, that brought none of those.
import type { Chunk } from '../../terrain/mesh/chunk.js';
import type { WorldEvents } from '../../world/types.js';
import { vertexCountOf } from './chunks/geometry-page.js';
import type { Fade } from './fade.js';

/** Vertices uploaded in a frame: about 10 chunks. */
const FRAME_BUDGET = 4000;
/** While an edit waits, the player does too. */
const EDIT_FRAME_BUDGET = 320_000;
/** At least this share of the backlog goes each frame, so that slow frames cannot fall ever further behind. */
const BACKLOG_SHARE = 1 / 8;

export interface ChunkSink {
  /** Stores a chunk without drawing it. */
  upload(chunk: Chunk): void;
  show(chunk: Chunk): void;
  erase(chunk: Chunk): void;
}

type Swap = WorldEvents['swap'];

/** The sum of some swaps. A chunk that one adds and another removes drops out. */
class MergedSwap {
  readonly toUpload = new Map<number, Chunk>();
  readonly uploaded = new Map<number, Chunk>();
  readonly removed: Chunk[] = [];
  verticesLeft = 0;
  hasEdit = false;
  /** That of its last edit. */
  revision = 0;

  constructor(private readonly sink: ChunkSink) {}

  adds({ id }: Chunk): boolean {
    return this.toUpload.has(id) || this.uploaded.has(id);
  }

  merge({ added, removed, cause, revision }: Swap): void {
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

  /** Returns the vertices spent, which may be a chunk more than allowed. */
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

/** Spreads the upload of swaps over frames, then reveals each whole. Those that wait merge, which bounds the lag. */
export class SwapQueue {
  /** Edits that need none of the others. */
  private overtaking: MergedSwap | null = null;
  /** Its turn has come. It takes in no more, or it might never be complete. */
  private due: MergedSwap | null = null;
  private waiting: MergedSwap | null = null;

  constructor(
    private readonly sink: ChunkSink,
    private readonly fade: Fade,
    /** The edits up to this one are on show. */
    public revision: number,
  ) {}

  get isEmpty(): boolean {
    return !(this.overtaking || this.due || this.waiting);
  }

  push(swap: Swap): void {
    const holdsUp = (queued: MergedSwap | null): boolean =>
      queued !== null && (queued.hasEdit || swap.removed.some((chunk) => queued.adds(chunk)));
    const lane = swap.cause === 'edit' && !holdsUp(this.due) && !holdsUp(this.waiting) ? 'overtaking' : 'waiting';
    this[lane] ??= new MergedSwap(this.sink);
    this[lane].merge(swap);
  }

  /** Does one frame's work. */
  advance(): void {
    const { overtaking, fade } = this;
    const backlog = (this.due?.verticesLeft ?? 0) + (this.waiting?.verticesLeft ?? 0);
    const budget = Math.max(FRAME_BUDGET, backlog * BACKLOG_SHARE);
    let spent = 0;
    if (overtaking) {
      spent += overtaking.upload(Math.max(EDIT_FRAME_BUDGET, overtaking.verticesLeft * BACKLOG_SHARE));
      if (overtaking.toUpload.size > 0) return;
      if (overtaking.removed.some((chunk) => fade.isEntering(chunk))) fade.finish();
      this.reveal(overtaking);
      this.overtaking = null;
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
    this.overtaking = this.due = this.waiting = null;
  }

  private reveal(swap: MergedSwap): void {
    swap.reveal();
    this.revision = Math.max(this.revision, swap.revision);
  }
}
