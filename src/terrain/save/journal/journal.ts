// The journal of a store. Encoding a region takes a worker some milliseconds, which is too long for an edit to wait. So each change first goes
// to the store as a journal entry, which names the state that it follows. The store's `state` record names the state
// that its other records hold, and opening follows the entries from there.

import type { WorldState } from '../records/records.js';
import { entryKey, type JournalState, writeEntry } from './entry.js';

/**
 * Ids are random, so that an entry left by another world or session follows no state here. They are above any digest.
 */
export const newStateId = (): number => 2 ** 32 + Math.floor(Math.random() * 2 ** 52);

export class Journal {
  /** The keys of the entries that no write has been given to delete, oldest first. */
  private readonly keys: string[] = [];
  private count = 0;
  /** For each state that was recorded: its id, and how many entries there had been by then. */
  private readonly marks = new WeakMap<WorldState, { id: number; count: number }>();

  constructor(
    private last: JournalState,
    private readonly append: (key: string, entry: Uint8Array) => void,
  ) {}

  /** If `append` throws, the journal has a gap until the store holds this state or a later one. */
  record(state: WorldState): void {
    const [from, to] = [this.last, { id: newStateId(), state }];
    const entry = writeEntry(from, to);
    this.last = entry ? to : { id: from.id, state };
    if (entry) this.count++;
    this.marks.set(state, { id: this.last.id, count: this.count });
    if (!entry) return;
    const key = entryKey(from.id);
    this.keys.push(key);
    this.append(key, entry);
  }

  /** For a write of a recorded state: its id, and the keys of the entries that it makes needless. */
  cover(state: WorldState): { id: number; keys: string[] } | null {
    const mark = this.marks.get(state);
    return mark ? { id: mark.id, keys: this.keys.splice(0, this.keys.length - (this.count - mark.count)) } : null;
  }
}
