// Stored data opens for ever. If one of these fails, mend the code or add a migration; the figures stay.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { unpackRecords } from '../../src/terrain/save/records/records.js';
import { reopen } from '../saves/support.js';
import { fingerprints } from '../support/surface.js';
import { at, look } from '../support/worlds.js';
import { keyedStore, regionsAmong } from './support.js';

const storeOf = (name) => keyedStore(unpackRecords(readFileSync(`test/fixtures/${name}.karstsave`), name));
const fromAfar = async (world) => fingerprints(await look(world, at(0, 1600, 0), 1900, 0));

test('a version 1 store gets its index in one write, which leaves its regions alone', async () => {
  const store = storeOf('save-v1');
  const regions = regionsAmong([...store.records.keys()]);
  const first = await reopen({ store, memory: 0 });
  const [checksum, chunks] = [await first.checksum(), await fromAfar(first)];
  await first.dispose();
  expect(store.writes.map((changes) => changes.has('index') && changes.has('state'))).toEqual([true]);
  // Cubes that are the same throughout are a few bytes each, and are written again.
  expect(regionsAmong([...store.writes[0].keys()]).filter((key) => store.records.get(key).length > 50)).toEqual([]);
  expect(regionsAmong([...store.records.keys()])).toEqual(regions);

  const second = await reopen({ store, memory: 0 });
  expect([await second.checksum(), await fromAfar(second)]).toEqual([checksum, chunks]);
  expect(regionsAmong(store.given)).toEqual([]);
});

test('a stored index has the hashes and summaries that its regions give', async () => {
  const [indexed, bare] = [
    await reopen({ store: storeOf('index-v2'), memory: 0 }),
    await reopen({ store: storeOf('save-v1') }),
  ];
  expect([await indexed.checksum(), await fromAfar(indexed)]).toEqual([await bare.checksum(), await fromAfar(bare)]);
  expect(Buffer.from(await indexed.save()).equals(await bare.save())).toBe(true);
});
