// Runs edits one at a time, in call order. The calling thread owns the edit octree and commits each edit whole, so a
// worker that dies in mid-edit loses nothing: the next one is given the octree and the edit again.
import { KarstError, messageOf } from '../../base/error.js';
import { MAX_ATTEMPTS, type Pool, type WorkerHandle } from '../../base/threads/pool.js';
import type { Octree } from '../../volume/octree.js';
import { patched } from '../../volume/patch.js';
import type { EditOutcome, EditRequest } from '../edit/editor.js';

/** An edit, or anything else that must take its place among them. */
interface Pending {
  /** Awaited before `begin`, while all that is behind it waits too. It must not reject. */
  readonly ready?: Promise<unknown> | undefined;
  /** Called when all before it have ended. Null if there is nothing for a worker to do. */
  begin(): EditRequest | null;
  /** Awaited before the commit. It must not reject. */
  prepare?(outcome: EditOutcome, before: Octree, after: Octree): Promise<unknown> | undefined;
  /** Null if there was nothing to do, or a ray tool missed. `before` is the octree that `edits` has just replaced. */
  commit(outcome: EditOutcome | null, before: Octree): void;
  fail(error: KarstError): void;
}

export class EditQueue {
  edits: Octree = null;
  /** The rest wait in `later`, since taking from the front of a long array is slow. */
  private next: Pending[] = [];
  private later: Pending[] = [];
  private running = false;
  private attempts = 0;
  /** The hand whose copy of the octree is up to date. */
  private current: WorkerHandle | null = null;

  /** `onBusy` hears when an edit starts, and when it has ended. */
  constructor(
    private readonly pool: Pool,
    private readonly onBusy: (busy: boolean) => void,
  ) {}

  get empty(): boolean {
    return !this.running && this.next.length + this.later.length === 0;
  }

  /** Whether a call to that hand would find its copy of the octree equal to this one. */
  isHeldBy(hand: WorkerHandle, edits: Octree): boolean {
    return hand === this.current && !this.running && edits === this.edits;
  }

  add(pending: Pending): void {
    this.later.push(pending);
  }

  /** Copying a large saved world takes many frames, so it is done while loading rather than at the first dig. */
  prime(): void {
    const [hand] = this.pool.hands;
    if (!hand?.isWorker || !this.edits) return;
    this.current = hand;
    // If it dies, the next hand is not the current one.
    hand.edit({ edits: [] }, this.edits).catch(() => {});
  }

  /** Starts the next edit, if it can. */
  dispatch(): void {
    const [hand] = this.pool.hands;
    while (hand && !this.running && !this.empty) {
      if (this.next.length === 0) [this.next, this.later] = [this.later.reverse(), []];
      const pending = this.next.pop() as Pending;
      if (pending.ready) return void this.waitFor(pending);
      const request = pending.begin();
      if (request) this.run(pending, request, hand);
      else pending.commit(null, this.edits);
    }
  }

  private async waitFor(pending: Pending): Promise<void> {
    this.running = true;
    await pending.ready;
    this.next.push({ ...pending, ready: undefined });
    this.running = false;
    this.onBusy(false);
  }

  private run(pending: Pending, request: EditRequest, hand: WorkerHandle): void {
    this.running = true;
    this.onBusy(true);
    hand
      .edit(request, hand === this.current ? undefined : this.edits)
      .then(
        (outcome) => this.commit(pending, hand, outcome),
        (error) => this.retry(pending, hand, error),
      )
      .finally(() => {
        this.running = false;
        this.onBusy(false);
      });
  }

  private async commit(pending: Pending, hand: WorkerHandle, outcome: EditOutcome | null): Promise<void> {
    this.attempts = 0;
    this.current = hand;
    const before = this.edits;
    const after = patched(before, outcome?.patch);
    const preparing = outcome && pending.prepare?.(outcome, before, after);
    if (preparing) await preparing;
    this.edits = after;
    pending.commit(outcome, before);
  }

  private retry(pending: Pending, hand: WorkerHandle, cause: unknown): void {
    this.current = null;
    if (hand.isWorker && ++this.attempts < MAX_ATTEMPTS) {
      this.next.push(pending);
      return;
    }
    this.attempts = 0;
    pending.fail(
      new KarstError('worker-failed', `The edit failed, and changed nothing. ${messageOf(cause)}`, { cause }),
    );
  }
}
