// Chooses what to keep of a damaged store, and writes that as a new one. The damaged store is only read.
import { mkdir, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MAX_MATERIALS } from '../../base/limits.js';
import { loadState, savedFrom } from '../../terrain/save/records/load.js';
import {
  applyChanges,
  digestOf,
  digestOfAll,
  FEATURE_KINDS,
  JOURNAL_PREFIX,
  type Records,
  readStateRecord,
  STATE_KEY,
  stateRecord,
  WORLD_KEY,
} from '../../terrain/save/records/records.js';
import { nullIfMissing } from './files.js';
import { JournalFiles } from './journal-files.js';
import { Log } from './log.js';
import { checkVersion, hasSoundHeader, LOG_NAME } from './log-format.js';
import { type Batch, salvageLog } from './salvage.js';

export interface Recovery {
  readonly revision: number;
  /** The highest revision that the log is known to have reached. */
  readonly lastRevision: number;
  /** Whether it holds the newest readable version of each record, which need not be of one moment. */
  readonly isPartial: boolean;
  /** Whether `partial` would keep more. */
  readonly hasLaterRecords: boolean;
  /** Bytes at the end of the log of which nothing is kept. */
  readonly lostBytes: number;
  /** Of the records that are known to be missing or out of date. */
  readonly lostKeys: readonly string[];
  /** The record of the seed and the terrain. */
  readonly world: Uint8Array;
}

const isOfWorld = (key: string): boolean => key !== STATE_KEY && !key.startsWith(JOURNAL_PREFIX);

function recordsOf(batches: readonly Batch[]): Records {
  const records: Records = new Map();
  for (const { changes } of batches) applyChanges(records, changes);
  return records;
}

/** How many batches lead to the last state whose digest shows that no record is missing or out of date. */
function countSound(batches: readonly Batch[], name: string): number {
  const records: Records = new Map();
  let [digest, count] = [0, 0];
  for (const [i, { changes }] of batches.entries()) {
    for (const [key, record] of changes) {
      if (isOfWorld(key)) digest = (digest - digestOf(key, records.get(key)) + digestOf(key, record)) | 0;
    }
    applyChanges(records, changes);
    const state = changes.get(STATE_KEY);
    if (state && readStateRecord(state, name).digest === digest) count = i + 1;
  }
  return count;
}

/** The keys whose newest version is damaged. */
function damagedKeysOf(batches: readonly Batch[]): string[] {
  const keys = new Set<string>();
  for (const { changes, damagedKeys } of batches) {
    for (const key of damagedKeys) keys.add(key);
    for (const key of changes.keys()) keys.delete(key);
  }
  return [...keys];
}

function partialRecords(batches: readonly Batch[], revision: number, lostKeys: string[]): Records {
  // A feature's records refer to each other, so they go together.
  const spoilt = FEATURE_KINDS.filter((kind) => lostKeys.some((key) => key.startsWith(`${kind}/`)));
  const isKept = (key: string): boolean => isOfWorld(key) && !spoilt.some((kind) => key.startsWith(`${kind}/`));
  const records = new Map([...recordsOf(batches)].filter(([key]) => isKept(key)));
  return records.set(STATE_KEY, stateRecord(revision, digestOfAll(records)));
}

/** Keeps the last sound state. With `partial`, or if there is none, it keeps every record that can be read. */
export async function recoverStore(directory: string, output: string, partial: boolean): Promise<Recovery> {
  const path = join(directory, LOG_NAME);
  const file = await readFile(path).catch(nullIfMissing);
  if (!file) throw new Error(`${directory} is not a karst store: it has no ${LOG_NAME}.`);
  if ((await readdir(output).catch(nullIfMissing))?.length) {
    throw new Error(`${output} is not empty. Name another directory with -o.`);
  }
  if (hasSoundHeader(file)) checkVersion(file, path);
  const { batches, length } = salvageLog(file);
  const newest = recordsOf(batches);
  const [world, lastState] = [newest.get(WORLD_KEY), newest.get(STATE_KEY)];
  if (!world) throw new Error(`${path} cannot be recovered: its record of the seed and the terrain is lost.`);

  const lastRevision = lastState ? readStateRecord(lastState, path).revision : 0;
  const count = countSound(batches, path);
  const isPartial = count === 0 || (partial && count < batches.length);
  const [kept, later] = isPartial ? [batches, []] : [batches.slice(0, count), batches.slice(count)];
  const lostKeys = isPartial
    ? damagedKeysOf(batches)
    : later.flatMap(({ changes, damagedKeys }) => [...changes.keys(), ...damagedKeys]);
  const records = isPartial ? partialRecords(batches, lastRevision, lostKeys) : recordsOf(kept);
  if (!isPartial) applyChanges(records, await new JournalFiles(directory).read());
  const { latest } = await loadState(savedFrom(path, new Map(records)), MAX_MATERIALS - 1);

  await mkdir(output, { recursive: true });
  await new Log(output).write(records);
  return {
    revision: latest.state.revision,
    lastRevision,
    isPartial,
    hasLaterRecords: later.length > 1,
    lostBytes: Math.max(length - kept[kept.length - 1].end, 0),
    lostKeys: [...new Set(lostKeys)].filter(isOfWorld),
    world: records.get(WORLD_KEY) ?? world,
  };
}
