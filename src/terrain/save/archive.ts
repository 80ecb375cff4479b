// Keeps a world's records in step with it, and seals again only those that changed.

import { SerialQueue } from '../../base/serial-queue.js';
import { treeBytes } from '../../volume/change.js';
import type { Parcel } from '../../volume/parcel.js';
import type { WorldPool } from '../jobs/worker-jobs.js';
import { type Description, writeDescription } from './description.js';
import {
  applyChanges,
  digestOf,
  digestOfAll,
  RECORD,
  type RecordChanges,
  type Records,
  STATE_KEY,
  stateRecord,
  WORLD_KEY,
} from './records.js';
import { changedRegions } from './regions.js';
import { changedNames, type WorldState } from './state.js';

/** What one job may hold, so that neither copying it nor sealing it keeps a thread from edits for long. */
const BATCH_BYTES = 2 ** 19;

const sizeOf = (parcel: Parcel): number => ('content' in parcel ? parcel.content.length : treeBytes(parcel.node));

export class Archive {
  /** Hears of the records that each update changed. Those of one call belong together. */
  onChange?: (changes: RecordChanges) => void;
  readonly updates = new SerialQueue();
  private digest: number;

  /** `records` hold `state`, or are none at all for a new world. Those of a kind that is unknown here are kept. */
  constructor(
    private readonly description: Description,
    readonly records: Records,
    public state: WorldState,
    private readonly pool: WorldPool,
  ) {
    this.digest = digestOfAll(records);
    // A store's names a state of its journal, and equal worlds must give equal snapshots.
    if (records.has(STATE_KEY)) records.set(STATE_KEY, this.stateRecord());
  }

  stateRecord(id?: number): Uint8Array {
    return stateRecord(this.state.revision, this.digest, id);
  }

  /** Brings the records to `state`, after earlier updates, and reads them before any later one. */
  update<Result>(state: WorldState, read: (records: Records) => Result): Promise<Result> {
    return this.updates.run(async () => {
      await this.moveTo(state);
      return read(this.records);
    });
  }

  private changedParcels(state: WorldState): Map<string, Parcel | null> {
    const parcels = new Map<string, Parcel | null>();
    if (!this.records.has(WORLD_KEY)) parcels.set(WORLD_KEY, { content: writeDescription(this.description) });
    for (const [key, node] of changedRegions(this.state.edits, state.edits)) parcels.set(key, node && { node });
    for (const [key, content] of changedNames(this.state, state)) parcels.set(key, content && { content });
    return parcels;
  }

  private async sealAll(parcels: Map<string, Parcel | null>): Promise<RecordChanges> {
    const changes: RecordChanges = new Map();
    let [batch, bytes] = [new Map<string, Parcel>(), 0];
    const send = async (): Promise<void> => {
      const sealed = await this.pool.run((handle) => handle.call('encodeRecord', RECORD, [...batch.values()]));
      for (const [i, key] of [...batch.keys()].entries()) changes.set(key, sealed[i]);
      [batch, bytes] = [new Map(), 0];
    };
    for (const [key, parcel] of parcels) {
      changes.set(key, null);
      if (!parcel) continue;
      batch.set(key, parcel);
      bytes += sizeOf(parcel);
      if (bytes >= BATCH_BYTES) await send();
    }
    if (batch.size > 0) await send();
    return changes;
  }

  private async moveTo(state: WorldState): Promise<void> {
    const changes = await this.sealAll(this.changedParcels(state));
    const isSame = changes.size === 0 && state.revision === this.state.revision;
    this.state = state;
    if (isSame) return;
    for (const [key, record] of changes) {
      this.digest = (this.digest - digestOf(key, this.records.get(key)) + digestOf(key, record)) | 0;
    }
    changes.set(STATE_KEY, this.stateRecord());
    applyChanges(this.records, changes);
    this.onChange?.(changes);
  }
}
