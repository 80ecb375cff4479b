// A saved world is a set of records, by key. A store keeps them one by one, and a snapshot is all of them together.
import { ByteReader, ByteWriter } from '../core/bytes.js';
import { crc32 } from '../core/crc.js';
import { damaged, type Format, seal, unseal } from '../storage/envelope.js';

export type Records = Map<string, Uint8Array>;
/** Null deletes a record. */
export type RecordChanges = Map<string, Uint8Array | null>;

export const RECORD: Format = { signature: 'KARSTREC', version: 1, kind: 'save' };
const SAVE: Format = { signature: 'KARSTSAV', version: 1, kind: 'save', stored: true };

/** The seed, the voxel size and the terrain. */
export const WORLD_KEY = 'world';
/** The revision, and a digest of all the other records. */
export const STATE_KEY = 'state';
export const REGION_PREFIX = 'blocks/';
/** The records that are named bytes, by the member of a world's state that holds them. A key is `KIND/NAME`. */
export const NAMED_KINDS = ['data', 'pieces'] as const;

export function applyChanges(records: Records, changes: ReadonlyMap<string, Uint8Array | null>): void {
  for (const [key, record] of changes) {
    if (record) records.set(key, record);
    else records.delete(key);
  }
}

/** Summed over the records, it tells if one is missing or out of date. A record ends in its own checksum. */
export function digestOf(key: string, record: Uint8Array | null | undefined): number {
  if (!record) return 0;
  const writer = new ByteWriter();
  writer.countedText(key);
  writer.bytes(record.subarray(-4));
  return crc32(writer.written);
}

export function packRecords(records: ReadonlyMap<string, Uint8Array | null>): Uint8Array<ArrayBuffer> {
  const writer = new ByteWriter();
  // Sorted, so that equal worlds give equal bytes.
  for (const key of [...records.keys()].sort()) {
    writer.countedText(key);
    writer.counted(records.get(key) ?? new Uint8Array(0));
  }
  return seal(SAVE, writer.written);
}

/** Applies packed records to those that came before. An empty one stands for a deletion. */
export function unpackRecords(bytes: Uint8Array, name: string, records: Records = new Map()): Records {
  const reader = new ByteReader(unseal(SAVE, bytes, name), () => damaged(name, 'its list of records is malformed'));
  while (reader.remaining > 0) {
    const [key, record] = [reader.countedText(), reader.counted()];
    // A copy, or one record would keep the whole file in memory.
    if (record.length > 0) records.set(key, record.slice());
    else records.delete(key);
  }
  return records;
}
