// Describes a binary layout once, for both writing and reading.
import { ByteReader, ByteWriter } from '../../base/bytes.js';
import { KarstError } from '../../base/error.js';

export interface Codec<Value> {
  write(writer: ByteWriter, value: Value): void;
  read(reader: ByteReader): Value;
}

export type ValueOf<Each> = Each extends Codec<infer Value> ? Value : never;
type Members<Fields> = { readonly [Name in keyof Fields]: ValueOf<Fields[Name]> };
type Tagged<Kinds> = { [Kind in keyof Kinds]: { readonly type: Kind } & Members<Kinds[Kind]> }[keyof Kinds];
// biome-ignore lint/suspicious/noExplicitAny: a codec both takes and gives its value, so no other type fits all
type Fields = Record<string, Codec<any>>;

export const malformed = (cause: string): KarstError =>
  new KarstError('invalid-file', `A message is malformed: ${cause}.`);

export const uint: Codec<number> = {
  write: (writer, value) => writer.varint(value),
  read: (reader) => reader.varint(),
};
export const int: Codec<number> = {
  write: (writer, value) => writer.signedVarint(value),
  read: (reader) => reader.signedVarint(),
};
export const word: Codec<number> = { write: (writer, value) => writer.int32(value), read: (reader) => reader.int32() };
export const float: Codec<number> = {
  write: (writer, value) => writer.float64(value),
  read: (reader) => reader.float64(),
};
/** What is read is a view of the message. */
export const binary: Codec<Uint8Array> = {
  write: (writer, value) => writer.counted(value),
  read: (reader) => reader.counted(),
};
export const text: Codec<string> = {
  write: (writer, value) => writer.countedText(value),
  read: (reader) => reader.countedText(),
};

/** `fromStored` may refuse what was read. */
export const mapped = <Stored, Value>(
  codec: Codec<Stored>,
  toStored: (value: Value) => Stored,
  fromStored: (stored: Stored) => Value,
): Codec<Value> => ({
  write: (writer, value) => codec.write(writer, toStored(value)),
  read: (reader) => fromStored(codec.read(reader)),
});

export const flag = mapped(uint, Number, Boolean) as Codec<boolean>;

export const optional = <Value>(codec: Codec<Value>): Codec<Value | undefined> => ({
  write(writer, value) {
    flag.write(writer, value !== undefined);
    if (value !== undefined) codec.write(writer, value);
  },
  read: (reader) => (flag.read(reader) ? codec.read(reader) : undefined),
});

export const listOf = <Value>(codec: Codec<Value>, most: number): Codec<readonly Value[]> => ({
  write(writer, values) {
    writer.varint(values.length);
    for (const value of values) codec.write(writer, value);
  },
  read(reader) {
    const length = reader.varint();
    if (length > Math.min(most, reader.remaining)) throw malformed('a list is too long');
    return Array.from({ length }, () => codec.read(reader));
  },
});

export function struct<Own extends Fields>(fields: Own): Codec<Members<Own>> {
  const entries = Object.entries(fields);
  return {
    write(writer, value) {
      for (const [name, codec] of entries) codec.write(writer, value[name]);
    },
    read(reader) {
      const value: Record<string, unknown> = {};
      for (const [name, codec] of entries) value[name] = codec.read(reader);
      return value as Members<Own>;
    },
  };
}

/** The first byte is the place of the value's `type` among the kinds. */
export function oneOf<Kinds extends Record<string, Fields>>(kinds: Kinds): Codec<Tagged<Kinds>> {
  const [types, codecs] = [Object.keys(kinds), Object.values(kinds).map(struct)];
  return {
    write(writer, value) {
      const index = types.indexOf(value.type as string);
      writer.uint8(index);
      codecs[index].write(writer, value);
    },
    read(reader) {
      const index = reader.uint8();
      if (index >= types.length) throw malformed('it is of no known kind');
      return Object.assign(codecs[index].read(reader), { type: types[index] }) as Tagged<Kinds>;
    },
  };
}

/** A new writer for each message would cost more than writing it. One that has grown large is not kept. */
let reused = new ByteWriter();
const KEPT_BYTES = 2 ** 16;

export function encode<Value>(codec: Codec<Value>, value: Value): Uint8Array {
  reused.clear();
  codec.write(reused, value);
  const bytes = reused.finish();
  if (bytes.length > KEPT_BYTES) reused = new ByteWriter();
  return bytes;
}

export function decode<Value>(codec: Codec<Value>, bytes: Uint8Array): Value {
  const reader = new ByteReader(bytes, () => malformed('it is cut short'));
  const value = codec.read(reader);
  if (reader.remaining > 0) throw malformed('it is too long');
  return value;
}
