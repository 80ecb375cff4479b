// Copies the live records of a log to a draft while writes go on, and then the records that those writes changed.
import { runInSlices } from '../../../base/threads/steps.js';
import type { Draft } from './draft.js';
import type { LogReader } from './log-reader.js';
import { merging } from './sorting.js';

/** Writes are held up for the last round only, which starts when no more than this has been appended since the one before. */
const LAST_ROUND_BYTES = 2 ** 18;
/** Writes that never slow down must not put the end off for ever. */
const MAX_ROUNDS = 8;

export class Compaction {
  readonly stopper = new AbortController();
  /** The sorted keys of each write that the draft lacks, and the bytes that they appended. */
  private writes: (readonly string[])[] = [];
  private bytes = 0;

  /** `latest` reads the log as of its last write. */
  constructor(private readonly latest: () => LogReader) {}

  noteWrite(keys: readonly string[], bytes: number): void {
    this.writes.push(keys);
    this.bytes += bytes;
  }

  /** Leaves little for `catchUp` to do. */
  async copyMost(draft: Draft): Promise<void> {
    const source = this.latest();
    await source.file.keepOpenFor(draft.copy(source));
    await draft.sync();
    for (let round = 0; round < MAX_ROUNDS && this.bytes > LAST_ROUND_BYTES; round++) {
      await this.catchUp(draft);
      await draft.sync();
    }
  }

  async catchUp(draft: Draft): Promise<void> {
    const [source, writes] = [this.latest(), this.writes.splice(0)];
    this.bytes = 0;
    const copy = async (): Promise<void> => {
      for (const key of await runInSlices(merging(writes))) await draft.put(key, await source.get(key));
    };
    await source.file.keepOpenFor(copy());
  }
}
