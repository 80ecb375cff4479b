// Writes a world's changed records to its store soon after each edit, and keeps trying while the store fails.

import { KarstError } from '../core/error.js';
import { Turns } from '../core/turns.js';
import { sleep } from '../workers/platform.js';
import type { Archive, WorldState } from './archive.js';
import type { RecordChanges } from './records.js';
import type { Lease } from './store.js';

/** In milliseconds. The edits of this long share one write; each failure doubles it. */
const DELAY = 200;
const LONGEST_DELAY = 5000;
const TRIES_AT_CLOSE = 3;

export interface AutosaveOptions {
  readonly archive: Archive;
  readonly lease: Lease;
  /** Whether the store lacks the records that the archive starts with. */
  readonly isEmpty: boolean;
  currentState(): WorldState;
  onError(error: KarstError): void;
}

export class Autosave {
  /** A write that failed may yet have landed, so its records stay here until they are surely stored. */
  private unsent: RecordChanges;
  private readonly writes = new Turns();
  private timer: ReturnType<typeof setTimeout> | null = null;
  private isDue = false;
  private isClosing = false;
  private delay = DELAY;

  constructor(private readonly options: AutosaveOptions) {
    const { archive, isEmpty, lease } = options;
    this.unsent = new Map(isEmpty ? archive.records : []);
    archive.onChange = (changes) => {
      for (const [key, record] of changes) this.unsent.set(key, record);
    };
    lease.isChanging = false;
    if (isEmpty) this.soon();
  }

  /** The timer keeps Node open, so that a script that just ends loses nothing. */
  soon(): void {
    this.isDue = true;
    if (this.timer || this.isClosing) return;
    this.timer = setTimeout(async () => {
      this.isDue = false;
      // `store` reports its own failure.
      await this.store(this.options.currentState()).catch(() => {});
      this.timer = null;
      if (this.isDue) this.soon();
    }, this.delay);
  }

  /** Resolves when `state`, or a later one, is durable. */
  async store(state: WorldState): Promise<void> {
    try {
      await this.options.archive.update(state, () => {});
      await this.writes.take(() => this.write());
      this.delay = DELAY;
    } catch (error) {
      this.delay = Math.min(2 * this.delay, LONGEST_DELAY);
      this.soon();
      this.options.onError(error as KarstError);
      throw error;
    }
  }

  /** `lastState` resolves when the last edit is in. */
  async close(lastState: Promise<WorldState>): Promise<void> {
    const { lease } = this.options;
    this.isClosing = lease.isChanging = true;
    if (this.timer) clearTimeout(this.timer);
    const state = await lastState;
    let failure: KarstError | null = null;
    for (let tries = 0; tries === 0 || (failure && tries < TRIES_AT_CLOSE); tries++) {
      if (failure) await sleep(DELAY);
      failure = await this.store(state).then(
        () => null,
        (error) => error,
      );
    }
    await this.writes.settled;
    await lease.release();
    if (!failure) return;
    const message = `The world is disposed, but its last edits are not stored. ${failure.message}`;
    throw new KarstError('store-failed', message, { cause: failure });
  }

  private async write(): Promise<void> {
    const changes = this.unsent;
    if (changes.size === 0) return;
    this.unsent = new Map();
    try {
      await this.options.lease.write(changes);
    } catch (error) {
      this.unsent = new Map([...changes, ...this.unsent]);
      throw error;
    }
  }
}
