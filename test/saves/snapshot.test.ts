import { createWorld, field, KarstError, terrains } from 'karst';
import { expect, test } from 'vitest';
import { decodeRecord, encodeRecord } from '../../src/base/envelope.js';
import { digestOf, packRecords, RECORD, unpackRecords } from '../../src/terrain/save/records/records.js';
import { randomEdit } from '../support/edits.js';
import { seededRandom } from '../support/meshes.js';
import { expectRefusal } from '../support/refusal.js';
import { at, build, dig, HILLS, ORIGIN, openWorld, sphere } from '../support/worlds.js';
import { picture, reopen } from './support.js';

async function editedWorld(seed, count, options = {}) {
  const [world, random] = [await openWorld(HILLS, { seed, ...options }), seededRandom(seed)];
  for (let i = 0; i < count; i++) await world.edit(randomEdit(random));
  return world;
}

const withoutIndex = (save) => new Map([...unpackRecords(save, '')].filter(([key]) => !key.startsWith('index')));

/** The save with one record's content changed, and every checksum made good. It loses its index, which would tell. */
function forged(save, key, change) {
  const records = withoutIndex(save);
  const contentOf = (name) => (records.has(name) ? decodeRecord(RECORD, records.get(name), '') : new Uint8Array(0));
  records.set(key, encodeRecord(RECORD, change(Buffer.from(contentOf(key)))));
  const state = Buffer.from(contentOf('state'));
  const others = [...records].filter(([name]) => name !== 'state');
  state.writeInt32LE(others.reduce((sum, entry) => sum + digestOf(...entry), 0) | 0, 8);
  return packRecords(records.set('state', encodeRecord(RECORD, state)));
}

test.each([
  [1, 1],
  [2, 0.7],
])('a save draws the same, and goes on the same (seed %d, voxel size %d)', async (seed, voxelSize) => {
  const world = await editedWorld(seed, 24, { voxelSize });
  await world.edit([dig(at(-6e6, -300, 6e6), 60 * voxelSize), build(at(5e6, 900, 0), 9, 3)]);
  const copy = await reopen({ snapshot: await world.save(), workers: seed - 1 });
  expect(copy).toMatchObject({ seed, voxelSize, revision: 25, materials: world.materials });
  expect(await picture(copy)).toBe(await picture(world));
  expect(copy.densityAt(at(-6e6, -300, 6e6))).toBeGreaterThan(0);
  expect(copy.materialAt(at(5e6, 900, 0))).toBe(3);
  expect(await copy.undo()).toBeNull();

  const next = [build(at(1, 2, 3), 7, 2), { type: 'smooth', shape: sphere(ORIGIN, 12) }];
  expect((await copy.edit(next)).added).toEqual((await world.edit(next)).added);
  expect(await copy.save()).toEqual(await world.save());
});

test('a save holds its own terrain, whatever the options and the presets have become', async () => {
  const materials = [{ name: 'bedrock "№1"', color: 0x102030, hardness: Infinity }];
  const world = await openWorld(0, { seed: 5, terrain: { ...terrains.alpine(), material: 0, materials } });
  const copy = await reopen({ snapshot: await world.save(), terrain: terrains.flat(), seed: 6, voxelSize: 3 });
  expect(copy.materials).toEqual(materials);
  for (let i = 0; i < 50; i++) {
    const point = at(i * 91.3, i * 7.7, i * -53.1);
    expect(copy.densityAt(point)).toBe(world.densityAt(point));
  }
});

test('a node that is used twice is stored once', async () => {
  let density = HILLS;
  for (let i = 0; i < 60; i++) density = field.min(density, field.add(density, 1));
  const world = await openWorld(density);
  const snapshot = await world.save();
  expect(snapshot.length).toBeLessThan(2000);
  expect((await reopen({ snapshot })).densityAt(at(1, 2, 3))).toBe(world.densityAt(at(1, 2, 3)));
});

test('save and checksum see every earlier edit and no later one, with none awaited', async () => {
  const world = await openWorld(field.y, { workers: 2 });
  world.edit(dig(ORIGIN, 4));
  const [saving, summing] = [world.save(), world.checksum()];
  await world.edit(dig(at(20, 0, 0), 4));
  const copy = await reopen({ snapshot: await saving });
  expect([copy.revision, copy.densityAt(at(0, -2, 0)) > 0, copy.densityAt(at(20, -2, 0)) > 0]).toEqual([
    1,
    true,
    false,
  ]);
  expect(await copy.checksum()).toBe(await summing);
});

test('the checksum follows the content, not its history or the worker count', async () => {
  const sumOf = async (edits, options = {}) => {
    const world = await openWorld(HILLS, options);
    for (const edit of edits) await (edit === 'undo' ? world.undo() : world.edit(edit));
    return world.checksum();
  };
  const [a, b] = [dig(at(0, -40, 0), 5), build(at(90, 60, 0), 5)];
  const paint = { type: 'paint', shape: sphere(at(0, -70, 0), 1), material: 2 };
  const sum = await sumOf([a, b]);
  expect([await sumOf([b, a, a], { workers: 3 }), await sumOf([a, paint, 'undo', b])]).toEqual([sum, sum]);
  const others = [sumOf([a]), sumOf([a, b, paint]), sumOf([a, b], { seed: 1 }), sumOf([a, { ...b, material: 1 }])];
  expect(new Set([sum, ...(await Promise.all(others))]).size).toBe(5);
});

test("a game's data is kept, copied and deleted", async () => {
  const world = await openWorld(field.y);
  const bag = Buffer.from([1, 2, 3]);
  world.setData('bag/ü', bag);
  world.setData('empty', new Uint8Array(0));
  world.setData('gone', bag);
  await world.save();
  world.setData('gone', null);
  bag.fill(0);
  world.getData('bag/ü').fill(0);
  const copy = await reopen({ snapshot: await world.save() });
  expect(['bag/ü', 'empty', 'gone'].map((name) => copy.getData(name))).toEqual([
    Uint8Array.of(1, 2, 3),
    new Uint8Array(0),
    null,
  ]);
  await expectRefusal(() => world.setData('bag', 'text'), 'invalid-argument', 'bytes');
  await expectRefusal(() => world.getData(7), 'invalid-argument', 'name');
});

test('a record of an unknown kind is carried along', async () => {
  const snapshot = forged(await (await editedWorld(3, 2)).save(), 'weather/7', () => Buffer.from('rain'));
  const world = await reopen({ snapshot });
  await world.edit(dig(ORIGIN, 9));
  const next = await world.save();
  expect(unpackRecords(next, '').get('weather/7')).toEqual(unpackRecords(snapshot, '').get('weather/7'));
  expect((await reopen({ snapshot: next })).revision).toBe(3);
});

test('a damaged, newer or foreign save is refused', async () => {
  const save = await (await editedWorld(4, 3)).save();
  const open = (snapshot) => () => createWorld({ workers: 0, snapshot });
  for (let i = 0; i < save.length; i += i < 30 ? 1 : 101) {
    await expect(open(save.with(i, save[i] ^ (1 << (i % 8))))()).rejects.toThrow(KarstError);
    await expectRefusal(open(save.subarray(0, i)), 'invalid-file', 'The snapshot');
  }
  await expectRefusal(open(save.with(8, 2)), 'unsupported', 'version 2');
  await expectRefusal(open(Buffer.from('{"world": 1}')), 'invalid-file', 'not a karst save');
  await expectRefusal(open('world.karst'), 'invalid-argument', 'snapshot');
  const records = unpackRecords(save, '');
  for (const key of records.keys()) {
    const rest = new Map([...records].filter(([name]) => name !== key));
    await expectRefusal(open(packRecords(rest)), 'invalid-file', 'damaged');
  }
  const shifted = Buffer.concat([Buffer.alloc(3), save]).subarray(3);
  expect((await reopen({ snapshot: shifted })).revision).toBe(3);
});

test('mutated content under good checksums gives a world that saves again, or a KarstError', async () => {
  const [save, random] = [await (await editedWorld(5, 4)).save(), seededRandom(5)];
  const keys = [...withoutIndex(save).keys()];
  let refused = 0;
  for (let i = 0; i < 120; i++) {
    const snapshot = forged(save, keys[i % keys.length], (content) => {
      content[Math.floor(random() * Math.min(content.length, 500))] = random() * 256;
      return content;
    });
    const outcome = await reopen({ snapshot }).catch((error) => error);
    if (outcome instanceof Error) {
      expect(outcome).toBeInstanceOf(KarstError);
      refused++;
    } else await outcome.edit(dig(ORIGIN, 3)).then(() => outcome.save());
  }
  expect(refused).toBeGreaterThan(40);
});
