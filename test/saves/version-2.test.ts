// Stored data opens for ever. If one of these fails, mend the code or add a migration; the figures stay.
import { cpSync, readFileSync } from 'node:fs';
import { decodeEdits } from 'karst';
import { fileStore } from 'karst/node';
import { expect, test } from 'vitest';
import { reopen, temporaryDirectory } from './support.js';
import { edits, everything, options } from './version-2.js';

async function expectContent(world) {
  expect(await world.checksum()).toBe('cf2beb6736110aff');
  const { removed } = await world.edit(everything);
  expect(removed).toEqual({
    '0': 6.609375,
    '1': 3253.94873046875,
    '2': 37.67822265625,
    '3': 72.66162109375,
    '4': 4486.0537109375,
  });
}

test('the version 2 save holds the same ground, and its mixtures', async () => {
  await expectContent(await reopen({ snapshot: readFileSync('test/fixtures/save-v2.karstsave') }));
});

test('the version 2 log holds that world, under an index with branches', async () => {
  const directory = temporaryDirectory();
  cpSync('test/fixtures/store-v2', directory, { recursive: true });
  const world = await reopen({ store: fileStore(directory) });
  const notes = Array.from({ length: 40 }, (_, i) => world.getData(`note ${i}`)?.[0]);
  expect(notes).toEqual(Array.from({ length: 40 }, (_, i) => (i === 7 ? undefined : i)));
  await expectContent(world);
});

test('version 2 edits decode as they were, and make the same world', async () => {
  const decoded = decodeEdits(readFileSync('test/fixtures/edits-v2.bin'));
  expect(decoded.slice(1, -1)).toEqual(edits);
  expect([decoded[0].version, decoded[1].version, decoded.at(-1).type]).toEqual([1, undefined, 'restore']);
  const world = await reopen(options);
  await world.edit(decoded);
  await expectContent(world);
});
