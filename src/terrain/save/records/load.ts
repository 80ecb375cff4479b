// From records to a world. Everything is checked before anything is written.

import { Budget, damaged, decodeRecord } from '../../../base/envelope.js';
import { KarstError, messageOf } from '../../../base/error.js';
import { slicer } from '../../../base/threads/platform.js';
import type { Pausing } from '../../../base/threads/steps.js';
import type { Octree } from '../../../volume/octree.js';
import { entryKey, isWholeEntry, type JournalState, readEntry } from '../journal/entry.js';
import { readDescription, type WorldDescription } from './description.js';
import {
  byKind,
  digestOf,
  JOURNAL_PREFIX,
  NAMED_KINDS,
  RECORD,
  REGION_PREFIX,
  type Records,
  readStateRecord,
  STATE_KEY,
  WORLD_KEY,
  type WorldState,
} from './records.js';
import { withRegion } from './regions.js';

export interface Saved {
  /** What messages call the save or store. */
  readonly name: string;
  readonly records: Records;
  readonly journal: Records;
}

export interface Loaded {
  /** What the records hold. */
  readonly stored: WorldState;
  /** The stored state, with the journal applied. */
  readonly latest: JournalState;
}

/** Sets the journal's entries apart from the world's records. */
export function savedFrom(name: string, records: Records): Saved {
  const journal = new Map([...records].filter(([key]) => key.startsWith(JOURNAL_PREFIX)));
  for (const key of journal.keys()) records.delete(key);
  return { name, records, journal };
}

function recordOf({ name, records }: Saved, key: string): Uint8Array {
  const record = records.get(key);
  if (!record) throw damaged(name, `it has no "${key}" record`);
  return record;
}

const contentOf = (saved: Saved, key: string, budget?: Budget): Uint8Array =>
  decodeRecord(RECORD, recordOf(saved, key), saved.name, budget);

/** `prepare` may refuse the description too, as compiling its terrain does. */
export function* loadDescription<Result>(
  saved: Saved,
  prepare: (description: WorldDescription) => Pausing<Result>,
): Pausing<Result> {
  const content = contentOf(saved, WORLD_KEY);
  try {
    return yield* prepare(yield* readDescription(content));
  } catch (cause) {
    const message = `${saved.name} holds a terrain that this karst cannot use: ${messageOf(cause)}`;
    throw new KarstError('invalid-file', message, { cause });
  }
}

export async function loadState(saved: Saved, lastMaterial: number, signal?: AbortSignal): Promise<Loaded> {
  const { name, records } = saved;
  const { revision, id, digest: expected } = readStateRecord(recordOf(saved, STATE_KEY), name);
  const [budget, pause] = [new Budget(), slicer(signal)];
  const named = byKind(NAMED_KINDS, () => new Map<string, Uint8Array>());
  let edits: Octree = null;
  let digest = 0;
  for (const [key, record] of records) {
    if (key.startsWith(REGION_PREFIX)) edits = withRegion(edits, key, record, { name, budget, lastMaterial });
    for (const kind of NAMED_KINDS) {
      if (key.startsWith(`${kind}/`)) named[kind].set(key.slice(kind.length + 1), contentOf(saved, key, budget));
    }
    if (key !== STATE_KEY) digest = (digest + digestOf(key, record)) | 0;
    await pause();
  }
  if (digest !== expected) throw damaged(name, 'a record is missing, or out of date');

  const stored = { revision, edits, ...named };
  const unread = new Map(saved.journal);
  for (let latest: JournalState = { id, state: stored }; ; await pause()) {
    const key = entryKey(latest.id);
    const entry = unread.get(key);
    if (!entry || !isWholeEntry(key, entry)) return { stored, latest };
    unread.delete(key);
    latest = readEntry(entry, latest.state, { name, budget, lastMaterial });
  }
}
