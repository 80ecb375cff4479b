// The text at the top of a PLY file, which lays out the rest.
import { show } from '../../../base/check.js';
import { fault } from '../shared/model-file.js';
import { unquote } from '../shared/text.js';

export interface ScalarType {
  bytes: number;
  /** The value of a full colour channel. */
  white: number;
  read(view: DataView, at: number, littleEndian: boolean): number;
}

export interface Property {
  name: string;
  type: ScalarType;
  /** The type of a list's length. A scalar property has none. */
  lengthType?: ScalarType;
}

export interface Element {
  name: string;
  count: number;
  properties: Property[];
}

export interface PlyHeader {
  encoding: (typeof ENCODINGS)[number];
  elements: Element[];
  textureFiles: string[];
  lineCount: number;
  body: Uint8Array;
}

const MAX_HEADER_BYTES = 1 << 20;
const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;

const TYPES: [names: string[], type: ScalarType][] = [
  [['char', 'int8'], { bytes: 1, white: 127, read: (view, at) => view.getInt8(at) }],
  [['uchar', 'uint8'], { bytes: 1, white: 255, read: (view, at) => view.getUint8(at) }],
  [['short', 'int16'], { bytes: 2, white: 255, read: (view, at, little) => view.getInt16(at, little) }],
  [['ushort', 'uint16'], { bytes: 2, white: 65_535, read: (view, at, little) => view.getUint16(at, little) }],
  [['int', 'int32'], { bytes: 4, white: 255, read: (view, at, little) => view.getInt32(at, little) }],
  [['uint', 'uint32'], { bytes: 4, white: 255, read: (view, at, little) => view.getUint32(at, little) }],
  [['int64', 'uint64'], { bytes: 8, white: 255, read: (view, at, little) => Number(view.getBigInt64(at, little)) }],
  [['float', 'float32'], { bytes: 4, white: 1, read: (view, at, little) => view.getFloat32(at, little) }],
  [['double', 'float64'], { bytes: 8, white: 1, read: (view, at, little) => view.getFloat64(at, little) }],
];

export function readHeader(bytes: Uint8Array, name: string): PlyHeader {
  // One character to a byte, so that places in the text are places in the file.
  const text = new TextDecoder('latin1').decode(bytes.subarray(0, MAX_HEADER_BYTES));
  // After a header whose lines end in CR alone, an LF is data.
  const usesCrAlone = /ply[ \t]*\r(?!\n)/i.test(text.slice(0, 64));
  const end = (usesCrAlone ? /\r[ \t]*end_header[ \t]*\r/i : /\n[ \t]*end_header[ \t]*(\r?\n|$)/i).exec(text);
  if (!end) throw fault(name, 'the PLY header has no "end_header". It is cut short or damaged');
  const lines = new TextDecoder().decode(bytes.subarray(0, end.index)).split(/\r\n|\r(?!$)|\n/);

  let encoding: PlyHeader['encoding'] | undefined;
  const elements: Element[] = [];
  const textureFiles: string[] = [];
  for (const [index, line] of lines.entries()) {
    const place = `${name}, line ${index + 1}`;
    const [keyword, ...words] = line.trim().toLowerCase().split(/\s+/);
    if (keyword === 'format') {
      encoding = ENCODINGS.find((each) => each === words[0]);
      if (!encoding) throw fault(place, `${show(words[0])} is not a PLY format`);
    } else if (keyword === 'element') {
      if (!/^\d+$/.test(words[1])) throw fault(place, `${show(words[1])} is not a count of elements`);
      elements.push({ name: words[0], count: Number(words[1]), properties: [] });
    } else if (keyword === 'property') {
      if (elements.length === 0) throw fault(place, 'a property comes before any element');
      elements[elements.length - 1].properties.push(parseProperty(words, place));
    } else if (keyword === 'comment' && words[0] === 'texturefile') {
      textureFiles.push(unquote(line.trim().replace(/^\S+\s+\S+\s*/, '')));
    }
  }
  if (!encoding) throw fault(name, 'the PLY header has no "format" line');
  const body = bytes.subarray(end.index + end[0].length);
  return { encoding, elements, textureFiles, lineCount: lines.length + 1, body };
}

function parseProperty(words: string[], place: string): Property {
  const typeOf = (word: string): ScalarType => {
    const known = TYPES.find(([names]) => names.includes(word));
    if (!known) throw fault(place, `${show(word)} is not a PLY type`);
    return known[1];
  };
  const isList = words[0] === 'list';
  const name = words[isList ? 3 : 1];
  if (name === undefined) throw fault(place, 'a property has no name');
  return isList ? { name, lengthType: typeOf(words[1]), type: typeOf(words[2]) } : { name, type: typeOf(words[0]) };
}
