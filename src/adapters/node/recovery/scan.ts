// Goes through a log frame by frame, without its index, and finds the next frame after any damage.
import { isWholeEntry } from '../../../terrain/save/journal/entry.js';
import { readAtSync } from '../files.js';
import { bodyOf, HEAD_BYTES, isSoundFrame, Kind, keyOf, kindOf, lengthOf, MARK } from '../log/frames.js';
import { HEADER_BYTES } from '../log/header.js';
import { isSoundRecord, withBitMended } from './mending.js';

const WINDOW_BYTES = 2 ** 20;
/** In anything longer, most damage would pass for one flipped bit. */
const MENDED_BYTES = 2 ** 28;
const MARKS = Object.values(Kind).map((kind) => MARK + kind);
const MARK_BYTES = MARKS[0].length;

/** A frame, or a stretch that holds none. */
export interface Stretch {
  readonly offset: number;
  readonly end: number;
  readonly state: 'sound' | 'mended' | 'lost';
  /** The frame. Of a lost stretch, only the first few bytes. */
  readonly bytes: Buffer;
}

const hasMark = (bytes: Buffer): boolean => MARKS.includes(bytes.toString('latin1', 0, MARK_BYTES));

function mended(bytes: Buffer): Buffer | null {
  const frame = withBitMended(bytes);
  if (!frame || !hasMark(frame) || !isSoundFrame(frame)) return null;
  const body = bodyOf(frame);
  return kindOf(frame) !== Kind.record || isSoundRecord(body) || isWholeEntry(keyOf(frame), body) ? frame : null;
}

/** `end` must be within the file. */
export function* scanLog(descriptor: number, end: number): Generator<Stretch> {
  let [window, windowStart]: [Buffer, number] = [Buffer.alloc(0), 0];
  const bytesAt = (offset: number, wanted: number): Buffer => {
    const length = Math.min(wanted, end - offset);
    if (offset < windowStart || offset + length > windowStart + window.length) {
      [window, windowStart] = [readAtSync(descriptor, offset, Math.max(length, WINDOW_BYTES)), offset];
    }
    return window.subarray(offset - windowStart, offset - windowStart + length);
  };
  const nextMark = (from: number): number => {
    for (let at = from; at < end; at += WINDOW_BYTES / 2) {
      const bytes = bytesAt(at, WINDOW_BYTES / 2 + MARK_BYTES);
      for (let i = bytes.indexOf(MARK); i >= 0; i = bytes.indexOf(MARK, i + 1)) {
        if (hasMark(bytes.subarray(i))) return at + i;
      }
    }
    return end;
  };
  const stretchAt = (offset: number): Stretch => {
    const head = bytesAt(offset, 2 * HEAD_BYTES);
    const length = head.length >= HEAD_BYTES && hasMark(head) ? lengthOf(head) : Infinity;
    const fits = length < 2 ** 31 && offset + length <= end;
    const whole = fits && bytesAt(offset, length);
    if (whole && isSoundFrame(whole)) return { offset, end: offset + length, state: 'sound', bytes: whole };
    // The frame's own length is believed if another starts there, since a game's data may hold marks too.
    const isLengthSound = fits && (offset + length === end || hasMark(bytesAt(offset + length, MARK_BYTES)));
    const next = nextMark(offset + 1);
    for (const stop of new Set(fits ? [offset + length, next] : [next])) {
      const bytes = stop - offset <= MENDED_BYTES && mended(bytesAt(offset, stop - offset));
      if (bytes) return { offset, end: stop, state: 'mended', bytes };
    }
    return { offset, end: isLengthSound ? offset + length : next, state: 'lost', bytes: head };
  };
  for (let offset = HEADER_BYTES; offset < end; ) {
    const stretch = stretchAt(offset);
    yield stretch;
    offset = stretch.end;
  }
}
