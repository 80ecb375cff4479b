// Chooses what to keep of a damaged store, and writes that as a new one. The damaged store is only read.
import { mkdir, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MAX_MATERIALS } from '../../base/limits.js';
import { entryKey, writeEntry } from '../../terrain/save/journal/entry.js';
import { newStateId } from '../../terrain/save/journal/journal.js';
import { loadState } from '../../terrain/save/records/load.js';
import {
  applyChanges,
  digestOf,
  digestOfAll,
  FEATURE_KINDS,
  JOURNAL_PREFIX,
  REGION_PREFIX,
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
import { chainFrom, chainsOf, type LostEntry, Replay, splitEntry } from './salvage-journal.js';

export interface Recovery {
  readonly revision: number;
  /** The highest revision that the store is known to have reached. */
  readonly lastRevision: number;
  /** Whether the copy holds the newest readable version of each record, which need not be of one moment. */
  readonly isPartial: boolean;
  /** Whether `partial` would keep more. */
  readonly hasLaterRecords: boolean;
  /** Bytes at the end of the log of which nothing is kept. */
  readonly lostBytes: number;
  /** The keys of the records that are known to be missing or out of date. */
  readonly lostKeys: readonly string[];
  readonly lostEntries: readonly LostEntry[];
  /** The record of the seed and the terrain. */
  readonly world: Uint8Array;
}

const isOfWorld = (key: string): boolean => key !== STATE_KEY && !key.startsWith(JOURNAL_PREFIX);

const isData = (key: string): boolean => key.startsWith('data/');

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

/** Whether two keys name regions that share a sample. */
function regionsOverlap(a: string, b: string): boolean {
  const [[sideA, ...lowA], [sideB, ...lowB]] = [a, b].map((key) => key.split('/').slice(1).map(Number));
  return lowA.every((low, axis) => low < lowB[axis] + sideB && lowB[axis] < low + sideA);
}

/** Tells, for the key of a change that follows the last batch, whether the records that it builds on are known. */
function soundKeysOf(batches: readonly Batch[]): (key: string) => boolean {
  const lostKeys = damagedKeysOf(batches);
  const lastGap = batches.map(({ hasGaps }) => hasGaps).lastIndexOf(true);
  const sinceGap = new Set(batches.slice(Math.max(lastGap, 0)).flatMap(({ changes }) => [...changes.keys()]));
  return (key) => {
    if (isData(key)) return true;
    const kind = key.slice(0, key.indexOf('/') + 1);
    const lost = lostKeys.filter((each) => each.startsWith(kind));
    if (kind !== REGION_PREFIX) return lastGap < 0 && lost.length === 0;
    return (lastGap < 0 || sinceGap.has(key)) && !lost.some((each) => regionsOverlap(each, key));
  };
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

  const journal = await new JournalFiles(directory).read();
  const entries = [...journal.values()].map((entry) => splitEntry(entry, path));
  const ids = batches.map(({ changes }) => {
    const state = changes.get(STATE_KEY);
    return state ? readStateRecord(state, path).id : undefined;
  });
  const logRevision = lastState ? readStateRecord(lastState, path).revision : 0;
  const count = countSound(batches, path);
  // The journal may lead from the last sound state past the damage.
  const soundChain = chainFrom(entries, ids[count - 1]);
  const isReached = (id: number | undefined): boolean => soundChain.some(({ to }) => to === id);
  const unreached = batches.slice(Math.max(count, ids.map(isReached).lastIndexOf(true) + 1));
  const hasMore = unreached.some(({ changes }) => changes.has(STATE_KEY) || soundChain.length === 0);
  const isPartial = count === 0 || (partial && hasMore);
  const [kept, later] = isPartial ? [batches, []] : [batches.slice(0, count), unreached];
  const lostKeys = new Set(
    isPartial
      ? damagedKeysOf(batches)
      : later.flatMap(({ changes, damagedKeys }) => [...changes.keys(), ...damagedKeys]),
  );
  const records = isPartial ? partialRecords(batches, logRevision, [...lostKeys]) : recordsOf(kept);
  const lostBytes = Math.max(length - kept[kept.length - 1].end, 0);
  const { latest: start } = await loadState({ name: path, records, journal: new Map() }, MAX_MATERIALS - 1);

  const chain = isPartial ? chainFrom(entries, ids.at(-1)) : soundChain;
  const isEndLost = ids.at(-1) === undefined || length > batches[batches.length - 1].end;
  const replay = new Replay(start.state, path);
  const isSound = isPartial ? soundKeysOf(batches) : (): boolean => true;
  for (const entry of chain) replay.apply(entry, isSound);
  // The files also hold spent entries, which lead to a state that is kept.
  const [keptIds, laterIds] = [new Set(ids.slice(0, kept.length)), new Set(ids.slice(kept.length))];
  const applied = new Set(chain);
  for (const whole of chainsOf(entries.filter((entry) => !applied.has(entry)))) {
    const run = whole.slice(whole.map(({ to }) => keptIds.has(to)).lastIndexOf(true) + 1);
    const ahead = (run.at(-1)?.revision ?? -1) - replay.state.revision;
    const isLater =
      ahead > 0 || run.some(({ from, to }) => keptIds.has(from) || laterIds.has(from) || laterIds.has(to));
    // A run that changes no revision and joins no known state may be older or newer, so it is only reported.
    if (ahead < 0 || !(isLater || isEndLost)) continue;
    // Without the state before it, only an entry's data means anything.
    const changing = run.filter(({ regions, named }) => regions.size + named.size > 0);
    for (const entry of changing) replay.apply(entry, (key) => (partial || isPartial) && isLater && isData(key));
  }
  const entry = writeEntry(start, { id: newStateId(), state: replay.state });
  if (entry) records.set(entryKey(start.id), entry);
  if (isPartial) for (const key of replay.appliedKeys) lostKeys.delete(key);

  await mkdir(output, { recursive: true });
  await new Log(output).write(records);
  return {
    revision: replay.state.revision,
    lastRevision: replay.lost.reduce((most, { revision }) => Math.max(most, revision), logRevision),
    isPartial,
    hasLaterRecords: !partial && !isPartial && (later.length > 1 || replay.lost.some(({ keys }) => keys.some(isData))),
    lostBytes,
    lostKeys: [...lostKeys].filter(isOfWorld),
    lostEntries: replay.lost,
    world: records.get(WORLD_KEY) ?? world,
  };
}
