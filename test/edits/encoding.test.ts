import { crc32 } from 'node:zlib';
import { decodeEdits, encodeEdits, encodeModel, field, KarstError } from 'karst';
import { expect, test } from 'vitest';
import { writeRestore } from '../../src/terrain/edit/encoding/restore.js';
import { noYields } from '../../src/terrain/edit/yields/yields.js';
import { brick, randomEdit } from '../support/edits.js';
import { seededRandom } from '../support/meshes.js';
import { expectRefusal } from '../support/refusal.js';
import { at, dig, ORIGIN, openWorld } from '../support/worlds.js';

const stamp = (model, x) => ({ type: 'build', shape: { type: 'model', model, position: at(x, 0, 0) } });
const known = new Map([[brick.id, brick]]);
const withChecksum = (content) => Buffer.concat([content, Buffer.from(Uint32Array.of(crc32(content)).buffer)]);

test('every kind of edit comes back exactly, from a view at any offset', () => {
  const random = seededRandom(1);
  const edits = Array.from({ length: 60 }, () => randomEdit(random, 1e5));
  edits.push({ ...dig(at(-0, 5e-324, 0.1 + 0.2), 0.07), power: Infinity }, dig(at(10485.76, -10485.75, 2 ** 24), 1e-3));
  const shifted = Buffer.concat([Buffer.alloc(3), encodeEdits(edits)]).subarray(3);
  const byId = (edit) => (edit.shape.model ? { ...edit, shape: { ...edit.shape, model: edit.shape.model.id } } : edit);
  expect(decodeEdits(shifted).map(byId)).toStrictEqual(edits.map(byId));
  expect(decodeEdits(encodeEdits([]).buffer)).toEqual([]);
});

test('a sphere dig takes 48 bytes or less', () => {
  const awkward = dig(at(Math.PI, -Math.E * 1e6, Math.SQRT2), Math.LN10);
  expect(encodeEdits([awkward]).length).toBe(39);
  expect(encodeEdits([{ ...awkward, blend: Math.LN2 }]).length).toBeLessThanOrEqual(48);
  expect(encodeEdits([{ ...awkward, blend: 0.3, power: 2.5 }]).length).toBeLessThanOrEqual(48);
});

test('a model is enclosed once, or travels as its id', async () => {
  const edits = [0, 10, 20].map((x) => stamp(brick, x));
  expect(encodeEdits(edits).length).toBeLessThan(encodeModel(brick).length + 100);
  const short = encodeEdits(edits, known);
  expect(short.length).toBeLessThan(100);
  expect(decodeEdits(short, known)[2].shape.model).toBe(brick);
  await expectRefusal(() => decodeEdits(short), 'unknown-model', brick.id);
  expect(decodeEdits(encodeEdits([stamp({ ...brick, id: 'forged' }, 0)]))[0].shape.model.id).toBe(brick.id);
});

test('what is damaged, newer or no edit is refused', async () => {
  const bytes = Buffer.from(encodeEdits([dig(at(1.5, 2, 3), 4), stamp(brick, 0)], known));
  for (let i = 0; i < bytes.length; i++) {
    expect(() => decodeEdits(bytes.subarray(0, i), known)).toThrow(KarstError);
    expect(() => decodeEdits(Buffer.from(bytes).fill(bytes[i] ^ 4, i, i + 1), known)).toThrow(KarstError);
  }
  const sent = encodeEdits([]);
  structuredClone(sent, { transfer: [sent.buffer] });
  await expectRefusal(() => decodeEdits(sent), 'invalid-file', 'cut short');
  await expectRefusal(() => decodeEdits(withChecksum(Buffer.of(3))), 'unsupported', 'version 3');
  await expectRefusal(() => decodeEdits('text'), 'invalid-argument', 'Uint8Array');
  await expectRefusal(() => encodeEdits([dig(ORIGIN, Number.NaN)]), 'invalid-argument', 'edit[0].shape.radius');
});

test('a small message cannot claim a great deal of memory or time', async () => {
  const block = { distances: new Int16Array(4096).fill(24576, 1), materials: -1 };
  let overlay = block;
  // The last 5 of the tree's 22 levels are full: 32,768 blocks, or 256 MiB.
  for (let level = 0; level < 22; level++)
    overlay = Array.from({ length: 8 }, (_, i) => (level < 5 || i === 0 ? overlay : null));
  const data = writeRestore({ overlay, yields: noYields() });
  const length = Buffer.of((data.length & 127) | 128, data.length >> 7);
  const thrice = withChecksum(Buffer.concat([Buffer.of(1), ...[0, 1, 2].flatMap(() => [Buffer.of(5), length, data])]));
  await expectRefusal(() => decodeEdits(thrice), 'limit', '32 MiB. If the sender is trusted');
  await expectRefusal(() => decodeEdits(thrice, undefined, { maxMemroy: 1 }), 'invalid-argument', '"maxMemroy"');
  const withModel = encodeEdits([stamp(brick, 0)]);
  expect(decodeEdits(withModel, undefined, { maxMemory: 2 ** 22 })).toHaveLength(1);
  await expectRefusal(() => decodeEdits(withModel, undefined, { maxMemory: 0 }), 'limit', '0 MiB');
  await expectRefusal(() => decodeEdits(withModel, undefined, { maxMemory: -1 }), 'invalid-argument', 'maxMemory');

  const [coarse] = decodeEdits(encodeEdits([stamp({ ...brick, voxelSize: 1e9 }, 0)]));
  await expectRefusal(async () => (await openWorld(field.y)).edit(coarse), 'limit', 'A voxel of');
});

test('the default maxMemory follows the size of a large message, and Infinity lifts it', async () => {
  const random = seededRandom(1);
  const undoOf = (distances, levels) => {
    let overlay = { distances, materials: -1 };
    for (let level = 0; level < 22; level++)
      overlay = Array.from({ length: 8 }, (_, i) => (level < levels || i === 0 ? overlay : null));
    return { type: 'restore', data: writeRestore({ overlay, yields: noYields() }) };
  };
  // 4,096 blocks are just over 32 MiB, in about a kilobyte.
  const even = undoOf(new Int16Array(4096).fill(24576, 1), 4);
  const small = encodeEdits([even]);
  await expectRefusal(() => decodeEdits(small), 'limit', '32 MiB');
  expect(decodeEdits(small, undefined, { maxMemory: Infinity })).toHaveLength(1);
  const noisy = undoOf(
    Int16Array.from({ length: 4096 }, () => 20_000 * random()),
    0,
  );
  expect(decodeEdits(encodeEdits([even, ...Array(80).fill(noisy)]))).toHaveLength(81);
});

test('mutated content under a good checksum gives edits that encode again, or a KarstError', () => {
  const random = seededRandom(4);
  const content = Buffer.from(
    encodeEdits(
      Array.from({ length: 12 }, () => randomEdit(random)),
      known,
    ),
  ).subarray(0, -4);
  let refused = 0;
  for (let i = 0; i < 2000; i++) {
    const mutant = Buffer.from(content);
    mutant[Math.floor(random() * mutant.length)] = random() * 256;
    try {
      const edits = decodeEdits(withChecksum(mutant), known);
      expect(decodeEdits(encodeEdits(edits, known), known).length).toBe(edits.length);
    } catch (error) {
      expect(error).toBeInstanceOf(KarstError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(200);
});

test('power travels with every type of edit', () => {
  const random = seededRandom(5);
  const edits = Array.from({ length: 40 }, () => ({ ...randomEdit(random), power: 2.5 })).filter(
    ({ shape }) => !shape.model,
  );
  expect(decodeEdits(encodeEdits(edits))).toStrictEqual(edits);
});

test('a version 1 edit keeps its effect when it is passed on, and a changed copy is a new edit', async () => {
  const wall = { type: 'build', shape: { type: 'box', center: at(0, 9, 0.5), size: at(8, 8, 0.9) } };
  const old = decodeEdits(withChecksum(Buffer.from(encodeEdits([wall]).subarray(0, -4)).fill(1, 0, 1)));
  const builds = async (edits) => 0 in (await (await openWorld(field.y)).edit(edits)).added;
  const applied = (await (await openWorld(field.y)).edit(old)).edits;
  for (const edits of [old, decodeEdits(encodeEdits(old)), JSON.parse(JSON.stringify(applied))])
    expect(await builds(edits)).toBe(false);
  for (const edits of [decodeEdits(encodeEdits([wall])), [{ ...old[0] }]]) expect(await builds(edits)).toBe(true);
});
