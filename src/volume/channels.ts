// The arrays of a block as bytes that deflate well. docs/reference/stored-formats.md describes the layouts, which
// stored data depends on.
import type { ByteReader, ByteWriter } from '../base/bytes.js';
import {
  BLOCK_SAMPLES,
  type Block,
  HAS_COLOR,
  materialIn,
  NO_COLOR,
  NO_MATERIAL,
  SATURATED,
  TO_FIELD,
  UNTOUCHED,
} from './block.js';
import { amountOfPart, entryOf, indexOfEntry, MAX_AMOUNT, type Mixtures, materialOfPart, partOf } from './mixtures.js';

/** Distances are mostly runs of these constants. The kind of a run is its index here, or MEASURED. */
const CONSTANTS = [UNTOUCHED, SATURATED, -SATURATED, TO_FIELD];
const BACK_TO_FIELD = CONSTANTS.indexOf(TO_FIELD);
const MEASURED = CONSTANTS.length;
const KIND_BITS = 3;
/** SATURATED is a multiple of 2 to this power. */
const MAX_SHIFT = 13;

const kindOf = (distance: number): number => (Math.abs(distance) < SATURATED ? MEASURED : CONSTANTS.indexOf(distance));

const ROW = 18;
const LAYER = ROW * ROW;
/** The measured samples so far, plus BIAS, with a margin of two on the low sides. The others are negative. */
const known = new Int32Array(ROW * LAYER);
const BIAS = 1 << 20;
const placeOf = (index: number): number =>
  (index & 15) + ((index >> 4) & 15) * ROW + (index >> 8) * LAYER + 2 * (1 + ROW + LAYER);

/** Distances are smooth, so the neighbours that came before nearly give the next (Ibarria's Lorenzo predictor). */
function predict(at: number, last: number): number {
  const x = known[at - 1];
  const y = known[at - ROW];
  const z = known[at - LAYER];
  const xy = known[at - 1 - ROW];
  const xz = known[at - 1 - LAYER];
  const yz = known[at - ROW - LAYER];
  const xyz = known[at - 1 - ROW - LAYER];
  if ((x | y | z | xy | xz | yz | xyz) >= 0) return x + y + z - xy - xz - yz + xyz - BIAS;
  if ((x | y | xy) >= 0) return x + y - xy - BIAS;
  if ((x | z | xz) >= 0) return x + z - xz - BIAS;
  if ((y | z | yz) >= 0) return y + z - yz - BIAS;
  if ((x | known[at - 2]) >= 0) return 2 * x - known[at - 2] - BIAS;
  if ((y | known[at - 2 * ROW]) >= 0) return 2 * y - known[at - 2 * ROW] - BIAS;
  if ((z | known[at - 2 * LAYER]) >= 0) return 2 * z - known[at - 2 * LAYER] - BIAS;
  return last;
}

/** The low bits that are zero in every measured sample need not be stored. */
function shiftOf(distances: Int16Array): number {
  let bits = 1 << MAX_SHIFT;
  for (let i = 0; i < BLOCK_SAMPLES; i++) if (Math.abs(distances[i]) < SATURATED) bits |= distances[i];
  return 31 - Math.clz32(bits & -bits);
}

/** Writes the runs to `writer`, and the predictor's errors to `errors`. Two streams deflate better than one. */
export function writeDistances(writer: ByteWriter, errors: ByteWriter, distances: Int16Array): void {
  const shift = shiftOf(distances);
  writer.uint8(shift);
  known.fill(-1);
  for (let index = 0, last = 0; index < BLOCK_SAMPLES; ) {
    const [start, kind] = [index, kindOf(distances[index])];
    if (kind !== MEASURED) while (distances[index] === distances[start]) index++;
    for (; kind === MEASURED && index < BLOCK_SAMPLES && Math.abs(distances[index]) < SATURATED; index++) {
      const at = placeOf(index);
      errors.signedVarint((distances[index] >> shift) - predict(at, last));
      last = distances[index] >> shift;
      known[at] = last + BIAS;
    }
    writer.varint(((index - start - 1) << KIND_BITS) | kind);
  }
}

/** Returns null if the bytes are not valid distances. Only an overlay may hold TO_FIELD. */
export function readDistances(
  reader: ByteReader,
  errors: ByteReader,
  isOverlay: boolean,
  distances: Int16Array = new Int16Array(BLOCK_SAMPLES),
): Int16Array | null {
  distances.fill(UNTOUCHED);
  const shift = reader.uint8();
  if (shift > MAX_SHIFT) return null;
  const limit = SATURATED >> shift;
  known.fill(-1);
  for (let index = 0, last = 0; index < BLOCK_SAMPLES; ) {
    const run = reader.varint();
    const kind = run & ((1 << KIND_BITS) - 1);
    const end = index + (run >> KIND_BITS) + 1;
    if (end > BLOCK_SAMPLES || kind > MEASURED || (kind === BACK_TO_FIELD && !isOverlay)) return null;
    // Runs are too short for `fill` to pay.
    for (; kind !== MEASURED && CONSTANTS[kind] !== UNTOUCHED && index < end; index++)
      distances[index] = CONSTANTS[kind];
    for (; kind === MEASURED && index < end; index++) {
      const at = placeOf(index);
      last = predict(at, last) + errors.signedVarint();
      if (Math.abs(last) >= limit) return null;
      known[at] = last + BIAS;
      distances[index] = last << shift;
    }
    index = end;
  }
  return distances;
}

export function writeMaterials(writer: ByteWriter, block: Block): void {
  for (let index = 0; index < BLOCK_SAMPLES; ) {
    const [start, material] = [index, materialIn(block, index)];
    while (index < BLOCK_SAMPLES && materialIn(block, index) === material) index++;
    writer.varint(index - start - 1);
    writer.varint(material - NO_MATERIAL);
  }
}

export function readMaterials(reader: ByteReader, lastMaterial: number): Uint8Array | null {
  const materials = new Uint8Array(BLOCK_SAMPLES + BLOCK_SAMPLES / 8);
  for (let index = 0; index < BLOCK_SAMPLES; ) {
    const end = index + reader.varint() + 1;
    const material = reader.varint() + NO_MATERIAL;
    if (end > BLOCK_SAMPLES || material > lastMaterial) return null;
    for (; material !== NO_MATERIAL && index < end; index++) {
      materials[index] = material;
      materials[BLOCK_SAMPLES + (index >> 3)] |= 1 << (index & 7);
    }
    index = end;
  }
  return materials;
}

export function writeMixtures(writer: ByteWriter, mixtures: Mixtures): void {
  writer.varint(mixtures.length);
  for (let i = 0; i < mixtures.length; i++)
    writer.varint(indexOfEntry(mixtures[i]) - indexOfEntry(mixtures[i - 1] ?? 0));
  for (const entry of mixtures) writer.uint8(materialOfPart(entry));
  for (const entry of mixtures) writer.varint(amountOfPart(entry));
}

export function readMixtures(reader: ByteReader, lastMaterial: number): Mixtures | null {
  const count = reader.varint();
  if (count === 0 || count > reader.remaining) return null;
  const mixtures = new Uint32Array(count);
  for (let i = 0, index = 0; i < count; i++) {
    index += reader.varint();
    if (index >= BLOCK_SAMPLES) return null;
    mixtures[i] = index;
  }
  const materials = reader.bytes(count);
  for (let i = 0; i < count; i++) {
    const amount = reader.varint();
    if (materials[i] > lastMaterial || amount > MAX_AMOUNT) return null;
    mixtures[i] = entryOf(mixtures[i], partOf(materials[i], amount));
  }
  return mixtures;
}

export const isColor = (color: number): boolean => color === NO_COLOR || (color & ~0xffffff) === HAS_COLOR;

/** Each word less the one before, split into planes of bytes from the lowest up. */
export function writePlanes(writer: ByteWriter, words: Uint32Array): void {
  const planes = new Uint8Array(words.length * 4);
  fillPlanes(planes, words, 0, words.length);
  writer.bytes(planes);
}

/** Puts the words from `first` up to `end` in their places among the bytes that `writePlanes` writes. */
export function fillPlanes(planes: Uint8Array, words: Uint32Array, first: number, end: number): void {
  const count = words.length;
  for (let i = first, last = first > 0 ? words[first - 1] : 0; i < end; last = words[i++]) {
    for (let byte = 0; byte < 4; byte++) planes[byte * count + i] = (words[i] - last) >> (8 * byte);
  }
}

export function readPlanes(reader: ByteReader, count: number): Uint32Array<ArrayBuffer> {
  const planes = reader.bytes(count * 4);
  const words = new Uint32Array(count);
  for (let i = 0, last = 0; i < count; last = words[i++]) {
    let step = 0;
    for (let byte = 0; byte < 4; byte++) step |= planes[byte * count + i] << (8 * byte);
    words[i] = last + step;
  }
  return words;
}

export function readColors(reader: ByteReader): Uint32Array | null {
  const colors = readPlanes(reader, BLOCK_SAMPLES);
  return colors.every(isColor) ? colors : null;
}
