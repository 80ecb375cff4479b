// The records that features keep in saves and stores, and snapshots without the game's data.
import { field } from 'karst';
import { expect, test } from 'vitest';
import { unpackRecords } from '../../src/terrain/save/records/records.js';
import { hostOf } from '../../src/world/extension.js';
import { expectRefusal } from '../support/refusal.js';
import { dig, ORIGIN } from '../support/worlds.js';
import { memoryStore, reopen } from './support.js';

const terrain = { density: field.y };
const rubbleOf = (world) => hostOf(world).records('rubble');
const heap = (byte) => new Map([['heap', Uint8Array.of(byte)]]);

test('records are refreshed for save, flush and dispose, ahead of later edits, and kept without their feature', async () => {
  const store = memoryStore();
  const world = await reopen({ terrain, store });
  const other = await reopen({ terrain });
  let [current, readings] = [heap(0), 0];
  rubbleOf(world).source = () => current;
  rubbleOf(world).refresh = async () => {
    // An edit that did not wait for the refresh would finish sooner than these two.
    for (const radius of [2, 3]) await other.edit(dig(ORIGIN, radius));
    current = heap(++readings);
  };
  const [snapshot] = await Promise.all([world.save(), world.edit(dig(ORIGIN, 2))]);
  const copy = await reopen({ snapshot });
  expect([copy.revision, rubbleOf(copy).read]).toEqual([0, heap(1)]);
  await world.flush();
  await world.dispose();

  const without = await reopen({ store });
  await without.edit(dig(ORIGIN, 3));
  await without.dispose();
  expect(rubbleOf(await reopen({ store })).read).toEqual(heap(3));
});

test('a refresh that fails is reported, and the save goes on', async () => {
  const [world, errors] = [await reopen({ terrain }), []];
  world.on('error', (error) => errors.push(error.message));
  Object.assign(rubbleOf(world), { source: () => heap(7), refresh: () => Promise.reject(new Error('device lost')) });
  expect(rubbleOf(await reopen({ snapshot: await world.save() })).read).toEqual(heap(7));
  expect(errors).toEqual([expect.stringContaining('device lost')]);
});

test("a snapshot can leave out the game's data, and nothing else", async () => {
  const world = await reopen({ terrain });
  await world.edit(dig(ORIGIN, 3));
  world.setData('accounts', Uint8Array.of(1));
  rubbleOf(world).source = () => heap(7);
  const snapshot = await world.save({ data: false });
  expect([...unpackRecords(snapshot, '').keys()].join()).not.toContain('accounts');
  const copy = await reopen({ snapshot });
  expect([copy.revision, await copy.checksum(), rubbleOf(copy).read]).toEqual([1, await world.checksum(), heap(7)]);
  expect((await reopen({ snapshot: await world.save() })).getData('accounts')).toEqual(Uint8Array.of(1));
  await expectRefusal(() => world.save({ date: false }), 'invalid-argument', '"date"');
  await expectRefusal(() => world.save({ data: 0 }), 'invalid-argument', 'options.data');
});
