// Reads a snapshot into a world's records. An empty store that reads by key takes the paged records as they come, behind
// a mark that tells a later world to start afresh.
import { type Saved, savedFrom } from '../records/load.js';
import { applyChanges, IMPORT_KEY, INDEX_KEY, isPagedKey, type Records } from '../records/records.js';
import { readSnapshot, SNAPSHOT_NAME, type Snapshot } from '../records/snapshot.js';
import { type Destination, deletions } from './destination.js';

/** With a destination, it brings that one's `staleKeys` up to date. */
export async function importSnapshot(snapshot: Snapshot, signal?: AbortSignal, into?: Destination): Promise<Saved> {
  // What an earlier import has left goes first, since this one writes the same keys.
  if (into?.isEmpty && into.staleKeys.length > 0) await into.session.write(deletions(into.staleKeys.splice(0)));
  into?.staleKeys.push(IMPORT_KEY);
  const store = into?.isEmpty ? into.keyed : undefined;
  const records: Records = new Map();
  for await (const changes of readSnapshot(snapshot, SNAPSHOT_NAME, signal)) {
    const isPaged = store && (records.has(INDEX_KEY) || changes.has(INDEX_KEY));
    const paged = isPaged ? [...changes].filter(([key]) => isPagedKey(key) && changes.delete(key)) : [];
    if (paged.length > 0) await store?.write(new Map([[IMPORT_KEY, Uint8Array.of(1)], ...paged]));
    applyChanges(records, changes);
  }
  return savedFrom(SNAPSHOT_NAME, records);
}
