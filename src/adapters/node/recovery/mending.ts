// Undoes a flipped bit in anything that ends in the CRC-32 of the rest.
import { crc32 } from '../../../base/crc.js';
import { decodeRecord } from '../../../base/envelope.js';
import { RECORD } from '../../../terrain/save/records/records.js';

const CRC_BYTES = 4;

export function orNull<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch {
    return null;
  }
}

/** Worse damage can pass for one bit, by chance, so a mended record must also unpack. */
export const isSoundRecord = (record: Uint8Array): boolean => orNull(() => decodeRecord(RECORD, record, '')) !== null;

/** Each single flipped bit changes a CRC-32 in a way of its own, which gives the bit away. Null if there are more. */
export function withBitMended(bytes: Buffer): Buffer | null {
  const mended = Buffer.from(bytes);
  const length = mended.length - CRC_BYTES;
  if (length <= 0) return null;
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
