// Reads what can be read of a damaged world.log. Nothing here is trusted further than a checksum vouches for it.
import { ByteReader, ByteWriter } from '../../base/bytes.js';
import { crc32 } from '../../base/crc.js';
import { decodeRecord } from '../../base/envelope.js';
import {
  JOURNAL_PREFIX,
  NAMED_KINDS,
  packedChanges,
  RECORD,
  REGION_PREFIX,
  type RecordChanges,
  STATE_KEY,
  WORLD_KEY,
} from '../../terrain/save/records/records.js';
import { committedLength, HEADER_BYTES, hasSoundHeader } from './log-format.js';

export interface Batch {
  readonly changes: RecordChanges;
  /** The keys of the records that the batch is known to have held, and that cannot be read. */
  readonly damagedKeys: readonly string[];
  /** Whether the batch may have held records of which not even the key can be read. */
  readonly hasGaps?: boolean;
  /** Where the batch ends in the file, or would if the file were whole. */
  readonly end: number;
}

const SIGNATURE = 'KARSTSAV';
/** An envelope's bytes before its deflate stream, and after. */
const HEAD_BYTES = 20;
const TAIL_BYTES = 4;
/** A batch is deflated without compression, which puts a header before each block. */
const BLOCK_HEADER_BYTES = 5;
const BLOCK_BYTES = 65_535;
const MAX_VARINT_BYTES = 5;
const KEY_STARTS = [WORLD_KEY, STATE_KEY, REGION_PREFIX, JOURNAL_PREFIX, ...NAMED_KINDS.map((kind) => `${kind}/`)];

function orNull<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch {
    return null;
  }
}

const isSoundRecord = (record: Uint8Array): boolean => orNull(() => decodeRecord(RECORD, record, '')) !== null;

function positionsOf(bytes: Buffer, text: string): number[] {
  const positions = [];
  for (let at = bytes.indexOf(text); at >= 0; at = bytes.indexOf(text, at + 1)) positions.push(at);
  return positions;
}

function varintOf(value: number): Uint8Array {
  const writer = new ByteWriter();
  writer.varint(value);
  return writer.written;
}

/** The length of the envelope that starts there, by its own account. */
const lengthAt = (bytes: Buffer, start: number): number =>
  start + HEAD_BYTES > bytes.length ? 0 : HEAD_BYTES + bytes.readUInt32LE(start + HEAD_BYTES - 4) + TAIL_BYTES;

/** Each single flipped bit changes a CRC-32 in a way of its own, which gives the bit away. Null if there are more. */
function withBitMended(envelope: Buffer): Buffer | null {
  const mended = Buffer.from(envelope);
  const length = mended.length - TAIL_BYTES;
  if (length < HEAD_BYTES) return null;
  const crc = crc32(mended.subarray(0, length));
  const difference = crc ^ mended.readInt32LE(length);
  // None, or one in the checksum itself.
  if ((difference & (difference - 1)) === 0) {
    mended.writeInt32LE(crc, length);
    return mended;
  }
  for (let bit = 8 * length - 1, effect = 1; bit >= 0; bit--) {
    effect = effect & 1 ? 0xedb88320 ^ (effect >>> 1) : effect >>> 1;
    if (effect !== difference) continue;
    mended[Math.floor(bit / 8)] ^= 1 << (bit % 8);
    return mended;
  }
  return null;
}

function mendedChanges(envelope: Buffer): RecordChanges | null {
  const mended = withBitMended(envelope);
  const changes = mended && orNull(() => packedChanges(mended, ''));
  // Worse damage can pass for one bit, by chance.
  return changes && [...changes.values()].every((record) => !record || isSoundRecord(record)) ? changes : null;
}

/** Finds records by their keys, and takes those whose own checksums hold. */
function searchRecords(envelope: Buffer, end: number): Batch {
  const blocks = [];
  for (let at = HEAD_BYTES + BLOCK_HEADER_BYTES; at < envelope.length; at += BLOCK_BYTES + BLOCK_HEADER_BYTES) {
    blocks.push(envelope.subarray(at, at + BLOCK_BYTES));
  }
  const content = Buffer.concat(blocks);
  const [changes, damagedKeys]: [RecordChanges, string[]] = [new Map(), []];
  let [done, accountedFor, hasGaps] = [0, 0, false];
  for (const at of KEY_STARTS.flatMap((text) => positionsOf(content, text)).sort((a, b) => a - b)) {
    // The length of a key takes two bytes or one.
    const start = at - 2 >= done && content[at - 2] > 127 && content[at - 1] < 5 ? at - 2 : at - 1;
    if (start < done) continue;
    const reader = new ByteReader(content.subarray(start), () => new Error('cut short'));
    const key = orNull(() => reader.countedText());
    if (!key || !KEY_STARTS.some((text) => (text.endsWith('/') ? key.startsWith(text) : key === text))) continue;
    const record = orNull(() => reader.counted());
    hasGaps ||= start !== accountedFor;
    accountedFor = content.length - reader.remaining;
    // An empty record is a deletion, but zeros are also what a lost sector reads as.
    const isDeletion = record?.length === 0 && content[content.length - reader.remaining] > 0;
    if (record && (isDeletion || isSoundRecord(record))) {
      changes.set(key, isDeletion ? null : record);
      done = content.length - reader.remaining;
    } else damagedKeys.push(key);
  }
  hasGaps ||= !changes.has(STATE_KEY) || content.length - accountedFor > TAIL_BYTES + MAX_VARINT_BYTES;
  return { changes, damagedKeys, hasGaps, end };
}

/** The batches in a stretch of the file that holds no sound one. */
function readDamaged(file: Buffer, from: number, to: number): Batch[] {
  const stretch = file.subarray(from, to);
  if (stretch.length === 0) return [];
  const starts = positionsOf(stretch, SIGNATURE);
  if (!(starts[0] <= MAX_VARINT_BYTES)) {
    const fits = (size: number): boolean => varintOf(Math.max(stretch.length - size, 0)).length === size;
    starts.unshift([1, 2, 3, 4].find(fits) ?? MAX_VARINT_BYTES);
  }
  // A game's data may hold a snapshot, whose signature starts no batch.
  const single = starts.length > 1 && mendedChanges(stretch.subarray(starts[0]));
  if (single) return [{ changes: single, damagedKeys: [], end: to }];
  return starts.map((start, i) => {
    const envelope = stretch.subarray(start, starts[i + 1]);
    const length = lengthAt(stretch, start);
    const changes = mendedChanges(envelope.subarray(0, i + 1 < starts.length ? length : undefined));
    if (changes) return { changes, damagedKeys: [], end: from + start + envelope.length };
    return searchRecords(envelope, from + start + length);
  });
}

/** `length` is what the file's length should be. */
export function salvageLog(whole: Buffer): { batches: Batch[]; length: number } {
  const length = hasSoundHeader(whole) ? committedLength(whole) : whole.length;
  const file = whole.subarray(0, length);
  const batches: Batch[] = [];
  let done = HEADER_BYTES;
  for (const at of positionsOf(file, SIGNATURE)) {
    const size = lengthAt(file, at);
    if (at + size > file.length) continue;
    const prefix = varintOf(size);
    const start = at - prefix.length;
    if (start < done || !file.subarray(start, at).equals(prefix)) continue;
    const changes = orNull(() => packedChanges(file.subarray(at, at + size), ''));
    if (!changes) continue;
    batches.push(...readDamaged(file, done, start), { changes, damagedKeys: [], end: at + size });
    done = at + size;
  }
  return { batches: [...batches, ...readDamaged(file, done, file.length)], length };
}
