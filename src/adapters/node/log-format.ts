// The layout of world.log: a header, and batches of changed records. docs/reference/stored-formats.md describes it.
import { ByteReader, ByteWriter } from '../../base/bytes.js';
import { crc32 } from '../../base/crc.js';
import { damaged, newer } from '../../base/envelope.js';
import { KarstError } from '../../base/error.js';
import { packRecords, type Records, unpackRecords } from '../../terrain/save/records/records.js';

export const LOG_NAME = 'world.log';
const SIGNATURE = 'KARSTLOG';
const VERSION = 1;
/** The header fits well within one disk sector, which is written whole or not at all. */
export const HEADER_BYTES = 28;
const LENGTH_OFFSET = 12;

export function batchOf(changes: ReadonlyMap<string, Uint8Array | null>): Uint8Array {
  const writer = new ByteWriter();
  writer.counted(packRecords(changes));
  return writer.written;
}

/** The header repeats the last batch's checksum, so that the headers of two writers differ. */
export function headerFor(length: number, lastBatch: Uint8Array): Buffer {
  const writer = new ByteWriter();
  writer.bytes(Buffer.from(SIGNATURE));
  writer.int32(VERSION);
  writer.float64(length);
  writer.bytes(lastBatch.subarray(-4));
  writer.int32(crc32(writer.written));
  return Buffer.from(writer.written);
}

export const committedLength = (header: Buffer): number => header.readDoubleLE(LENGTH_OFFSET);

export const hasSoundHeader = (file: Buffer): boolean =>
  file.length >= HEADER_BYTES && file.readInt32LE(HEADER_BYTES - 4) === crc32(file.subarray(0, HEADER_BYTES - 4));

export function checkVersion(file: Buffer, name: string): void {
  const version = file.readInt32LE(SIGNATURE.length);
  if (version > VERSION) throw newer(name, 'store', version, VERSION);
}

export function parseLog(file: Buffer, name: string): Records {
  if (file.length < HEADER_BYTES) throw damaged(name, 'it is cut short');
  if (file.toString('latin1', 0, SIGNATURE.length) !== SIGNATURE) {
    throw new KarstError('invalid-file', `${name} is not a karst store: it does not start with "${SIGNATURE}".`);
  }
  checkVersion(file, name);
  if (!hasSoundHeader(file)) throw damaged(name, 'the checksum of its header does not match');
  const length = committedLength(file);
  if (length > file.length) throw damaged(name, 'it is cut short');
  const batches = new Uint8Array(file.buffer, file.byteOffset, file.length).subarray(HEADER_BYTES, length);
  const reader = new ByteReader(batches, () => damaged(name, 'a batch is malformed'));
  const records: Records = new Map();
  do unpackRecords(reader.counted(), name, records);
  while (reader.remaining > 0);
  return records;
}
