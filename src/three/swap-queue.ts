import type { Chunk } from '../mesh/chunk.js';
import type { WorldEvents } from '../world/types.js';
import { vertexCountOf } from './chunk-geometry.js';

/** Vertices uploaded in a frame: about 50 chunks, or 1 MB. */
const FRAME_BUDGET = 20_000;
/** While an edit waits, the player does too. */
const EDIT_FRAME_BUDGET = 16 * FRAME_BUDGET;
/** At least this share of the backlog goes each frame, so that slow frames cannot fall ever further behind. */
const BACKLOG_SHARE = 1 / 12;
/** Later swaps merge into the last, so that a view that is not being updated holds no dead chunks. */
const MAX_QUEUED_SWAPS = 32;

export interface ChunkSink {
  /** Stores a chunk without drawing it. */
  upload(chunk: Chunk): void;
  show(chunk: Chunk): void;
  erase(chunk: Chunk): void;
}

interface QueuedSwap {
  toUpload: Map<number, Chunk>;
  uploaded: Chunk[];
  removed: Chunk[];
  hasEdit: boolean;
}

/** Spreads the upload of each swap over frames, then reveals it at once. Swaps build on each other, so keep their order. */
export class SwapQueue {
  private readonly swaps: QueuedSwap[] = [];
  private backlogVertices = 0;

  constructor(private readonly sink: ChunkSink) {}

  get isEmpty(): boolean {
    return this.swaps.length === 0;
  }

  push({ added, removed, cause }: Omit<WorldEvents['swap'], 'revision'>): void {
    if (this.swaps.length < MAX_QUEUED_SWAPS) {
      this.swaps.push({ toUpload: new Map(), uploaded: [], removed: [], hasEdit: false });
    }
    const swap = this.swaps[this.swaps.length - 1];
    swap.hasEdit ||= cause === 'edit';
    for (const chunk of removed) {
      if (swap.toUpload.delete(chunk.id)) this.backlogVertices -= vertexCountOf(chunk);
      else swap.removed.push(chunk);
    }
    for (const chunk of added) {
      swap.toUpload.set(chunk.id, chunk);
      this.backlogVertices += vertexCountOf(chunk);
    }
  }

  /** Does one frame's work. */
  advance(): void {
    const { swaps, sink } = this;
    const budget = Math.max(FRAME_BUDGET, this.backlogVertices * BACKLOG_SHARE);
    let spent = 0;
    while (swaps.length > 0) {
      const swap = swaps[0];
      const limit = swaps.some(({ hasEdit }) => hasEdit) ? Math.max(budget, EDIT_FRAME_BUDGET) : budget;
      for (const chunk of swap.toUpload.values()) {
        if (spent >= limit) return;
        sink.upload(chunk);
        swap.toUpload.delete(chunk.id);
        swap.uploaded.push(chunk);
        spent += vertexCountOf(chunk);
        this.backlogVertices -= vertexCountOf(chunk);
      }
      for (const chunk of swap.removed) sink.erase(chunk);
      for (const chunk of swap.uploaded) sink.show(chunk);
      swaps.shift();
    }
  }

  clear(): void {
    this.swaps.length = 0;
    this.backlogVertices = 0;
  }
}
