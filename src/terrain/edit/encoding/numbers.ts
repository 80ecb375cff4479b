// Numbers, each in the shortest of three forms that holds it exactly. A byte before each four gives their forms.
import type { ByteReader, ByteWriter } from '../../../base/bytes.js';

const FLOAT64 = 0;
const FLOAT32 = 1;
/** A varint of hundredths, which holds most numbers that people type. */
const HUNDREDTHS = 2;
/** Counts of hundredths below this take at most three bytes. */
const MAX_HUNDREDTHS = 2 ** 20;

function formOf(value: number): number {
  const hundredths = Math.round(value * 100) | 0;
  if (Math.abs(hundredths) < MAX_HUNDREDTHS && Object.is(hundredths / 100, value)) return HUNDREDTHS;
  return Math.fround(value) === value ? FLOAT32 : FLOAT64;
}

export function writeNumbers(writer: ByteWriter, values: readonly number[]): void {
  const forms = values.map(formOf);
  values.forEach((value, i) => {
    if (i % 4 === 0) writer.uint8(forms.slice(i, i + 4).reduce((bits, form, place) => bits | (form << (2 * place)), 0));
    if (forms[i] === HUNDREDTHS) writer.signedVarint(Math.round(value * 100));
    else if (forms[i] === FLOAT32) writer.float32(value);
    else writer.float64(value);
  });
}

export function readNumbers(reader: ByteReader, count: number, malformed: () => Error): number[] {
  let forms = 0;
  return Array.from({ length: count }, (_, i) => {
    forms = i % 4 === 0 ? reader.uint8() : forms >> 2;
    if ((forms & 3) === FLOAT64) return reader.float64();
    if ((forms & 3) === FLOAT32) return reader.float32();
    if ((forms & 3) === HUNDREDTHS) return reader.signedVarint() / 100;
    throw malformed();
  });
}
