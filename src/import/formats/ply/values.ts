// The numbers in the body of a PLY file, one after another, from text or binary.
import { show } from '../../../base/check.js';
import { fault } from '../shared/model-file.js';
import { linesOf, parseDecimal, withoutPadding } from '../shared/text.js';
import type { PlyHeader, ScalarType } from './header.js';

export interface PlyValues {
  next(type: ScalarType): number;
  endRecord(): void;
  /** The file's name, and the line if it has lines. */
  place(): string;
}

const CUT_SHORT = 'the PLY ends before all that its header counts. It is cut short or damaged';

export function valuesOf(header: PlyHeader, name: string): PlyValues {
  return header.encoding === 'ascii' ? textValues(header, name) : binaryValues(header, name);
}

function binaryValues({ body, encoding }: PlyHeader, name: string): PlyValues {
  const view = new DataView(body.buffer, body.byteOffset, body.length);
  const littleEndian = encoding === 'binary_little_endian';
  let at = 0;
  return {
    next(type) {
      at += type.bytes;
      if (at > body.length) throw fault(name, CUT_SHORT);
      return type.read(view, at - type.bytes, littleEndian);
    },
    endRecord: () => undefined,
    place: () => name,
  };
}

function textValues({ body, lineCount }: PlyHeader, name: string): PlyValues {
  const lines = eachLine(body);
  let line = lineCount;
  let words: string[] = [];
  let at = 0;
  let linesInRecord = 0;
  const place = (): string => `${name}, line ${line}`;
  return {
    next() {
      while (at === words.length) {
        const { done, value } = lines.next();
        if (done) throw fault(name, CUT_SHORT);
        line++;
        const text = value.trim();
        if (text === '' || text.startsWith('comment')) continue;
        words = text.split(/\s+/);
        at = 0;
        linesInRecord++;
      }
      const word = words[at++];
      const value = parseDecimal(word);
      // Scanners write these for normals that they could not estimate.
      if (Number.isNaN(value) && !/nan|inf|ind/i.test(word)) throw fault(place(), `${show(word)} is not a number`);
      return value;
    },
    endRecord() {
      // A record may wrap, but one that stops in the middle of a later line has taken values from the next.
      if (linesInRecord > 1 && at < words.length) throw fault(place(), 'the line before has too few values');
      at = words.length;
      linesInRecord = 0;
    },
    place,
  };
}

function* eachLine(bytes: Uint8Array): Generator<string> {
  for (const { lines } of linesOf(withoutPadding(bytes))) yield* lines;
}
