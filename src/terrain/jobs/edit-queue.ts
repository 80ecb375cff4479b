// Runs edits one at a time, in call order. The calling thread owns the edit octree and commits each edit whole, so a
// worker that dies in mid-edit loses nothing: the next one is given the octree and the edit again.
import { KarstError, messageOf } from '../../base/error.js';
import { MAX_ATTEMPTS } from '../../base/threads/pool.js';
import { applyDiff } from '../../volume/diff.js';
import type { Octree } from '../../volume/octree.js';
import type { EditOutcome, EditRequest } from '../edit/editor.js';
import { editInTiles, tilesFor } from './tiled-edit.js';
import type { WorldPool, WorldWorker } from './worker-jobs.js';

/** An edit, or any other call that must keep its order among the edits. */
interface QueuedEdit {
  /** Called and awaited before `begin`, which holds up the entries behind this one too. It must not reject. */
  readonly ready?: (() => Promise<unknown>) | undefined;
  /** Called when all earlier entries have ended. Returns null if there is nothing for a worker to do. */
  begin(): EditRequest | null;
  /** Awaited before the commit. It must not reject. */
  prepare?(outcome: EditOutcome, before: Octree, after: Octree): Promise<unknown> | undefined;
  /**
   * `outcome` is null if there was nothing to do, or a ray tool missed. `before` is the octree that `edits` has just
   * replaced.
   */
  commit(outcome: EditOutcome | null, before: Octree): void;
  fail(error: KarstError): void;
}

export class EditQueue {
  edits: Octree = null;
  /** The queue is two stacks, `next` and `later`, since taking from the front of a long array is slow. */
  private next: QueuedEdit[] = [];
  private later: QueuedEdit[] = [];
  private running = false;
  private attempts = 0;
  /** The thread whose copy of the octree is up to date. */
  private current: WorldWorker | null = null;

  /** `onBusy` is called when an edit starts, and when it has ended. */
  constructor(
    private readonly pool: WorldPool,
    private readonly voxelSize: number,
    private readonly onProgress: (fraction: number) => void,
    private readonly onBusy: (busy: boolean) => void,
  ) {}

  get empty(): boolean {
    return !this.running && this.next.length + this.later.length === 0;
  }

  /** Whether a call to that thread would find its copy of the octree equal to this one. */
  isHeldBy(handle: WorldWorker, edits: Octree): boolean {
    return handle === this.current && !this.running && edits === this.edits;
  }

  add(pending: QueuedEdit): void {
    this.later.push(pending);
  }

  /**
   * Sends the octree to the edit worker. A large one takes many frames to copy, so this is done while loading, not at
   * the first dig.
   */
  prime(): void {
    const [handle] = this.pool.handles;
    if (!handle?.isWorker || !this.edits) return;
    this.current = handle;
    // A failure can be ignored: if the worker dies, its replacement is not `current`, and is sent the octree.
    handle.call('edit', { edits: [] }, this.edits).catch(() => {});
  }

  /** Starts the next edit, if it can. */
  dispatch(): void {
    const [handle] = this.pool.handles;
    while (handle && !this.running && !this.empty) {
      if (this.next.length === 0) [this.next, this.later] = [this.later.reverse(), []];
      const pending = this.next.pop() as QueuedEdit;
      if (pending.ready) return void this.waitFor(pending);
      const request = pending.begin();
      if (request) this.run(pending, request, handle);
      else pending.commit(null, this.edits);
    }
  }

  private async waitFor(pending: QueuedEdit): Promise<void> {
    this.running = true;
    await pending.ready?.();
    this.next.push({ ...pending, ready: undefined });
    this.running = false;
    this.onBusy(false);
  }

  private run(pending: QueuedEdit, request: EditRequest, handle: WorldWorker): void {
    this.running = true;
    this.onBusy(true);
    const tiled = tilesFor(request, this.voxelSize);
    const sent = handle.call('edit', tiled ? { edits: [] } : request, handle === this.current ? undefined : this.edits);
    const ended = tiled ? sent.then(() => editInTiles(this.pool, handle, this.edits, tiled, this.onProgress)) : sent;
    ended
      .then(
        (outcome) => this.commit(pending, handle, outcome),
        (error) => this.retry(pending, handle, error),
      )
      .finally(() => {
        this.running = false;
        this.onBusy(false);
      });
  }

  private async commit(pending: QueuedEdit, handle: WorldWorker, outcome: EditOutcome | null): Promise<void> {
    this.attempts = 0;
    this.current = handle;
    const before = this.edits;
    const after = applyDiff(before, outcome?.diff);
    const preparing = outcome && pending.prepare?.(outcome, before, after);
    if (preparing) await preparing;
    this.edits = after;
    pending.commit(outcome, before);
  }

  private retry(pending: QueuedEdit, handle: WorldWorker, cause: unknown): void {
    this.current = null;
    if (!handle.isAlive && ++this.attempts < MAX_ATTEMPTS) {
      this.next.push(pending);
      return;
    }
    this.attempts = 0;
    pending.fail(
      new KarstError('worker-failed', `The edit failed, and changed nothing. ${messageOf(cause)}`, { cause }),
    );
  }
}
