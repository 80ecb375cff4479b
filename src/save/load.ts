// From records to a world. Everything is checked before anything is written.
import { ByteReader } from '../core/bytes.js';
import { KarstError, messageOf } from '../core/error.js';
import { Budget, damaged, unseal } from '../storage/envelope.js';
import type { Octree } from '../storage/octree.js';
import { slicer } from '../workers/platform.js';
import type { WorldState } from './archive.js';
import { type Description, readDescription } from './description.js';
import { byKind, digestOf, NAMED_KINDS, RECORD, REGION_PREFIX, type Records, STATE_KEY, WORLD_KEY } from './records.js';
import { withRegion } from './regions.js';

export interface Saved {
  /** What messages call the save or store. */
  readonly name: string;
  readonly records: Records;
}

function contentOf({ name, records }: Saved, key: string, budget?: Budget): Uint8Array {
  const record = records.get(key);
  if (!record) throw damaged(name, `it has no "${key}" record`);
  return unseal(RECORD, record, name, budget);
}

/** `prepare` may refuse the description too, as compiling its terrain does. */
export function loadDescription<Result>(saved: Saved, prepare: (description: Description) => Result): Result {
  const content = contentOf(saved, WORLD_KEY);
  try {
    return prepare(readDescription(content));
  } catch (cause) {
    const message = `${saved.name} holds a terrain that this karst cannot use: ${messageOf(cause)}`;
    throw new KarstError('invalid-file', message, { cause });
  }
}

export async function loadState(saved: Saved, lastMaterial: number, signal?: AbortSignal): Promise<WorldState> {
  const { name, records } = saved;
  const reader = new ByteReader(contentOf(saved, STATE_KEY), () => damaged(name, 'its state is cut short'));
  const revision = reader.float64();
  if (!Number.isSafeInteger(revision) || revision < 0) throw damaged(name, 'its revision is impossible');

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
  if (digest !== reader.int32()) throw damaged(name, 'a record is missing, or out of date');
  return { revision, edits, ...named };
}
