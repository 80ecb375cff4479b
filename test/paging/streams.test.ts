import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createWorld, field } from 'karst';
import { fileStore } from 'karst/node';
import { expect, test } from 'vitest';
import { reopen, temporaryDirectory } from '../saves/support.js';
import { seededRandom } from '../support/meshes.js';
import { expectRefusal } from '../support/refusal.js';
import { at, dig, openWorld } from '../support/worlds.js';
import { keyedStore, regionsAmong } from './support.js';

const PITS = Array.from({ length: 40 }, (_, i) => at(100 * i, 0, 0));
const bytesOf = async (stream) => Buffer.from(await new Response(stream).arrayBuffer());

const noise = seededRandom(1);
/** Data that does not deflate, so that the regions come in a later part than the first. */
const BALLAST = new Uint8Array(600_000).map(() => 256 * noise());

async function withPits(world) {
  await world.edit(PITS.map((pit) => dig(pit, 4)));
  for (const name of ['a', 'b']) world.setData(name, BALLAST);
  return world;
}

async function pittedWorld(options = {}) {
  const world = await openWorld(field.y, options);
  return withPits(world);
}

/** In chunks of uneven sizes. After the bytes it ends, or calls `atEnd`. */
function streamOf(bytes, atEnd = (controller) => controller.close()) {
  const random = seededRandom(2);
  let offset = 0;
  return new ReadableStream({
    pull(controller) {
      if (offset >= bytes.length) return atEnd(controller);
      const start = offset;
      offset += Math.ceil(random() ** 4 * 90_000);
      controller.enqueue(bytes.subarray(start, offset));
    },
  });
}

const snapshot = await (async () => {
  const world = await createWorld({ workers: 0, terrain: { density: field.y } });
  await withPits(world);
  return Buffer.from(await world.save().finally(() => world.dispose()));
})();

test('a stream has the world as it was, whatever is edited and stored while it is read', async () => {
  const world = await pittedWorld({ store: keyedStore(), memory: 0 });
  const stream = world.saveStream();
  await world.undo();
  await world.edit(PITS.slice(10).map((pit) => dig(pit, 7)));
  world.setData('a', null);
  await world.flush();
  expect((await bytesOf(stream)).equals(snapshot)).toBe(true);
  expect((await bytesOf(world.saveStream({ data: false }))).equals(await world.save({ data: false }))).toBe(true);
});

test('a stream ends in an error if the world is disposed first', async () => {
  const world = await pittedWorld();
  const stream = world.saveStream();
  await world.dispose();
  await expectRefusal(() => bytesOf(stream), 'disposed', 'disposed');
});

test('a stream opens in memory, and in a fileStore', async () => {
  const directory = temporaryDirectory();
  await (await reopen({ snapshot: streamOf(snapshot), store: fileStore(directory) })).dispose();
  for (const options of [{ snapshot: streamOf(snapshot) }, { store: fileStore(directory) }])
    expect(snapshot.equals(await (await reopen(options)).save())).toBe(true);
});

test('the regions of a stream go straight into a store that reads by key', async () => {
  const store = keyedStore();
  const world = await reopen({ snapshot: streamOf(snapshot), store, memory: 0 });
  await world.flush();
  expect(regionsAmong([...store.writes[0].keys()]).length).toBeGreaterThan(PITS.length);
  expect(store.writes[0].has('state')).toBe(false);
  await world.dispose();
  expect(snapshot.equals(await (await reopen({ store, memory: 0 })).save())).toBe(true);
});

test('a stream that fails leaves no world in an empty store, and the old world in one that it was to replace', async () => {
  const broken = () => streamOf(snapshot, (controller) => controller.error(new Error('the line is down')));
  const store = keyedStore();
  await expectRefusal(() => reopen({ snapshot: broken(), store, memory: 0 }), 'unreadable', 'the line is down');
  expect(regionsAmong([...store.records.keys()])).not.toEqual([]);
  const fresh = await openWorld(field.y, { store, memory: 0, seed: 5 });
  await fresh.dispose();
  expect(regionsAmong(store.given)).toEqual([]);
  expect([fresh.revision, ...store.records.keys()].sort()).toEqual([0, 'index', 'state', 'world']);

  const before = new Map(store.records);
  await expectRefusal(() => reopen({ snapshot: broken(), store, memory: 0, replace: true }), 'unreadable', 'down');
  await expectRefusal(() => reopen({ snapshot: streamOf(snapshot), store }), 'invalid-argument', 'replace: true');
  expect(store.records).toEqual(before);
});

test('a world is replaced without being read, and leaves no record behind', async () => {
  const directory = temporaryDirectory();
  await (await reopen({ snapshot, store: fileStore(directory) })).dispose();
  const log = readFileSync(join(directory, 'world.log'));
  // The first region comes straight after its key, so reading the world would now fail.
  log[log.indexOf('KARSTREC', log.indexOf('blocks/')) + 24] ^= 1;
  writeFileSync(join(directory, 'world.log'), log);
  await (await openWorld(field.y, { store: fileStore(directory), replace: true })).dispose();
  const opened = await fileStore(directory).open();
  expect([...(await opened.read())].map(([key]) => key)).toEqual(['index', 'state', 'world']);
  await opened.close();
});

test('a store that cannot list its keys is read whole to be replaced', async () => {
  const inner = keyedStore();
  const store = { name: 'unlisted', open: async () => ({ ...(await inner.open()), keys: undefined }) };
  await (await reopen({ snapshot, store, memory: 0 })).dispose();
  await (await openWorld(field.y, { store, memory: 0, replace: true })).dispose();
  expect([...inner.records.keys()].sort()).toEqual(['index', 'state', 'world']);
});

test('a second try at an import also goes straight into the store', async () => {
  const store = keyedStore();
  const broken = streamOf(snapshot, (controller) => controller.error(new Error('down')));
  await expectRefusal(() => reopen({ snapshot: broken, store, memory: 0 }), 'unreadable', 'down');
  await (await reopen({ snapshot: streamOf(snapshot), store, memory: 0 })).dispose();
  expect(regionsAmong([...store.writes.at(-1).keys()])).toEqual([]);
  expect(snapshot.equals(await (await reopen({ store })).save())).toBe(true);
});

test('a snapshot that is cut short is refused, also between two parts', async () => {
  const lastPart = snapshot.lastIndexOf('KARSTSAV');
  expect(lastPart).toBeGreaterThan(0);
  for (const length of [0, 11, 5000, lastPart, lastPart + 10, lastPart + 100, snapshot.length - 1]) {
    for (const cut of [snapshot.subarray(0, length), streamOf(snapshot.subarray(0, length))])
      await expectRefusal(() => reopen({ snapshot: cut }), 'invalid-file', 'The snapshot');
  }
});
