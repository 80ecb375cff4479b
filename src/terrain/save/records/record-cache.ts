// Keeps a world's encoded records in step with it, and encodes again only those that changed.

import { SerialQueue } from '../../../base/serial-queue.js';
import { forPosting } from '../../../base/threads/copying.js';
import { runInSlices } from '../../../base/threads/steps.js';
import { treeBytes } from '../../../volume/octree.js';
import type { RecordPayload } from '../../../volume/serialize.js';
import type { WorldPool } from '../../jobs/worker-jobs.js';
import { type WorldDescription, writeDescription } from './description.js';
import {
  applyChanges,
  changedNames,
  digestOf,
  digestOfAll,
  RECORD,
  type RecordChanges,
  type Records,
  STATE_KEY,
  stateRecord,
  WORLD_KEY,
  type WorldState,
} from './records.js';
import { changedRegions } from './regions.js';

/** The most that one job may hold, so that neither copying nor encoding it keeps a thread from edits for long. */
const BATCH_BYTES = 2 ** 19;

const sizeOf = (payload: RecordPayload): number =>
  'content' in payload ? payload.content.length : treeBytes(payload.node);

export class RecordCache {
  /** Called with the records that each update changed, which must be stored together. */
  onChange?: (changes: RecordChanges) => void;
  readonly updates = new SerialQueue();
  private digest: number;

  /**
   * `records` hold `state`, or are empty for a new world. Records of a kind that this version does not know are kept.
   */
  constructor(
    private readonly description: WorldDescription,
    readonly records: Records,
    public state: WorldState,
    private readonly pool: WorldPool,
  ) {
    this.digest = digestOfAll(records);
    // A store's state record names a state of its journal. That id is dropped, since equal worlds must give equal
    // snapshots.
    if (records.has(STATE_KEY)) records.set(STATE_KEY, this.stateRecord());
  }

  stateRecord(id?: number): Uint8Array {
    return stateRecord(this.state.revision, this.digest, id);
  }

  /** Brings the records to `state`, after earlier updates, and reads them before any later one. */
  update<Result>(state: WorldState, read: (records: Records) => Result | Promise<Result>): Promise<Result> {
    return this.updates.run(async () => {
      await this.moveTo(state);
      return read(this.records);
    });
  }

  private async changedPayloads(state: WorldState): Promise<Map<string, RecordPayload | null>> {
    const payloads = new Map<string, RecordPayload | null>();
    if (!this.records.has(WORLD_KEY))
      payloads.set(WORLD_KEY, { content: await runInSlices(writeDescription(this.description)) });
    for (const [key, node] of changedRegions(this.state.edits, state.edits)) payloads.set(key, node && { node });
    for (const [key, content] of changedNames(this.state, state)) payloads.set(key, content && { content });
    return payloads;
  }

  private async encodeAll(payloads: Map<string, RecordPayload | null>): Promise<RecordChanges> {
    const changes: RecordChanges = new Map();
    let [batch, bytes] = [new Map<string, RecordPayload>(), 0];
    const send = async (): Promise<void> => {
      const encoded = await this.pool.run(async (handle) =>
        handle.call('encodeRecord', RECORD, await forPosting([...batch.values()])),
      );
      for (const [i, key] of [...batch.keys()].entries()) changes.set(key, encoded[i]);
      [batch, bytes] = [new Map(), 0];
    };
    for (const [key, payload] of payloads) {
      changes.set(key, null);
      if (!payload) continue;
      batch.set(key, payload);
      bytes += sizeOf(payload);
      if (bytes >= BATCH_BYTES) await send();
    }
    if (batch.size > 0) await send();
    return changes;
  }

  private async moveTo(state: WorldState): Promise<void> {
    const changes = await this.encodeAll(await this.changedPayloads(state));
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
