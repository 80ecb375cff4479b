// After its header, world.log is a run of frames. Each says what it is and checks itself, so a damaged log can be read
// without its index. docs/reference/stored-formats.md describes them.
import { crc32 } from '../../../base/crc.js';
import { KarstError } from '../../../base/error.js';
import type { Pausing } from '../../../base/threads/steps.js';

export const MARK = 'KLG';
export const Kind = { record: 'R', deletion: 'D', leaf: 'L', branch: 'B', commit: 'C' } as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

/** The mark, the kind, and the lengths of the key and of the body. */
export const HEAD_BYTES = 10;
const CRC_BYTES = 4;
const MAX_KEY_BYTES = 2 ** 16 - 1;
/** A whole frame then stays under 2 GiB, which is the most that Node reads or writes in one call. */
const MAX_BODY_BYTES = 2 ** 31 - 2 ** 17;
/** A large body is copied and checked in pieces of this size, with a pause after each. */
const PIECE_BYTES = 2 ** 17;

/** Where a frame lies, and what it must be. */
export interface Pointer {
  /** The key of a record, or the first key under a node of the index. */
  readonly key: string;
  readonly offset: number;
  readonly length: number;
  readonly fingerprint: number;
}

export const kindOf = (frame: Buffer): Kind => String.fromCharCode(frame[MARK.length]) as Kind;

const bodyStart = (frame: Buffer): number => HEAD_BYTES + frame.readUInt16LE(4);

/** The length of a frame, by the account of its first `HEAD_BYTES`. */
export const lengthOf = (head: Buffer): number => bodyStart(head) + head.readUInt32LE(6) + CRC_BYTES;

export const keyOf = (frame: Buffer): string => frame.toString('utf8', HEAD_BYTES, bodyStart(frame));

export const bodyOf = (frame: Buffer): Buffer => frame.subarray(bodyStart(frame), -CRC_BYTES);

/**
 * Tells one frame from another. The frame's own CRC would not: a record ends in a CRC too, which cancels its content
 * out, so all versions of one length would have the same.
 */
export const fingerprintOf = (frame: Buffer): number => crc32(frame.subarray(-2 * CRC_BYTES));

const hasShape = (frame: Buffer): boolean => frame.length >= HEAD_BYTES && lengthOf(frame) === frame.length;

const storedCrc = (frame: Buffer): number => frame.readInt32LE(frame.length - CRC_BYTES);

export const isSoundFrame = (frame: Buffer): boolean =>
  hasShape(frame) && storedCrc(frame) === crc32(frame.subarray(0, -CRC_BYTES));

export const isFrameOf = (frame: Buffer, { length, fingerprint }: Pointer): boolean =>
  frame.length === length && fingerprintOf(frame) === fingerprint;

/** Returns the CRC of `source`, continued from `crc`. */
function* copying(source: Uint8Array, target: Uint8Array, crc: number): Pausing<number> {
  let result = crc;
  for (let at = 0; at < source.length; at += PIECE_BYTES) {
    const piece = source.subarray(at, at + PIECE_BYTES);
    target.set(piece, at);
    result = crc32(piece, result);
    yield;
  }
  return result;
}

export function* framing(kind: Kind, key: string, body: Uint8Array): Pausing<Buffer> {
  const keyBytes = Buffer.byteLength(key);
  // Half a surrogate pair would come back from UTF-8 as another key.
  if (keyBytes > MAX_KEY_BYTES || /\p{Surrogate}/u.test(key)) {
    throw new KarstError('limit', `The key "${key.slice(0, 60)}" is not text of at most ${MAX_KEY_BYTES} bytes.`);
  }
  if (body.length > MAX_BODY_BYTES) {
    throw new KarstError('limit', `The record "${key}" has ${body.length} bytes, past the limit of ${MAX_BODY_BYTES}.`);
  }
  const start = HEAD_BYTES + keyBytes;
  const frame = Buffer.allocUnsafe(start + body.length + CRC_BYTES);
  frame.write(MARK + kind, 'latin1');
  frame.writeUInt16LE(keyBytes, 4);
  frame.writeUInt32LE(body.length, 6);
  frame.write(key, HEAD_BYTES);
  frame.writeInt32LE(yield* copying(body, frame.subarray(start), crc32(frame.subarray(0, start))), start + body.length);
  return frame;
}

/** A copy of the frame's body, or null if the frame is damaged or is not the one that the pointer means. */
export function* unframing(frame: Buffer, pointer: Pointer): Pausing<Uint8Array | null> {
  if (!hasShape(frame) || !isFrameOf(frame, pointer)) return null;
  const body = bodyOf(frame);
  const copy = new Uint8Array(body.length);
  return (yield* copying(body, copy, crc32(frame.subarray(0, bodyStart(frame))))) === storedCrc(frame) ? copy : null;
}
