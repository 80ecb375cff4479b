// What a world asks of any store, with one kept in memory.
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createWorld, field, indexedDbStore } from 'karst';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readStateRecord } from '../../src/terrain/save/records/records.js';
import { createGate } from '../support/gate.js';
import { expectRefusal } from '../support/refusal.js';
import { at, dig, HILLS, ORIGIN, openWorld, sphere } from '../support/worlds.js';
import { memoryStore, picture, reopen } from './support.js';

const isDug = (world, x) => world.densityAt(at(x, -2, 0)) > 0;
const digAt = (world, x) => world.edit(dig(at(x, 0, 0), 4));
const eventually = (check) => vi.waitFor(check, { timeout: 60_000 });
const fail = () => Promise.reject(new Error('the disk is full'));

test('edits, undos and paint are kept without being asked', async () => {
  const store = memoryStore();
  const world = await openWorld(HILLS, { store, seed: 3 });
  await world.edit(dig(at(200, -50, 0), 6));
  await world.flush();
  await world.undo();
  await world.edit({ type: 'paint', shape: sphere(ORIGIN, 30), material: 4 });
  await eventually(() => expect(store.writes.at(-1).has('blocks/64/0/-64/0')).toBe(true));
  // As after a crash: the first world is not disposed.
  const copy = await reopen({ store: Object.assign(memoryStore(), { records: store.records }) });
  expect([copy.seed, copy.revision, copy.materialAt(at(0, -28, 0))]).toEqual([3, 3, 4]);
  expect(copy.densityAt(at(200, -50, 0))).toBeLessThan(0);
  expect(await picture(copy)).toBe(await picture(world));
});

test('only what changed is written', async () => {
  const store = memoryStore();
  const first = await openWorld(field.y, { store });
  await first.edit(Array.from({ length: 20 }, (_, i) => dig(at(64 * i + 32, -32, 32), 4)));
  await first.dispose();
  store.writes.length = 0;

  const world = await reopen({ store });
  await world.flush();
  expect(store.writes).toEqual([]);
  await world.edit(dig(at(100, -30, 30), 4));
  await world.flush();
  await world.dispose();
  const index = [256, 1024, 4096, 16384, 65536].map((side) => `index/${side}/0/${-side}/0`);
  expect(store.writes.map((changes) => [...changes.keys()])).toEqual([
    ['blocks/64/64/-64/0', `${index[0]}/summary`, ...index, 'index', 'state'],
  ]);
});

test('a quick return to a slow store finds every edit', async () => {
  const store = memoryStore();
  const world = await openWorld(field.y, { store });
  await world.flush();
  const [writing, written] = [createGate(), createGate()];
  store.beforeWrite = () => {
    writing.open();
    return written.opened;
  };
  await digAt(world, 0);
  world.flush();
  await writing.opened;
  digAt(world, 20);
  world.dispose();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  // The write takes far longer than a world waits for a writer that is not closing.
  const [next] = await Promise.all([reopen({ store }), vi.advanceTimersByTimeAsync(20_000).then(written.open)]);
  expect([isDug(next, 0), isDug(next, 20), next.revision]).toEqual([true, true, 2]);
});

test.each(['beforeWrite', 'afterWrite'])('a store that fails %s raises errors, and is tried again', async (hook) => {
  const store = memoryStore();
  const world = await openWorld(field.y, { store });
  const errors = [];
  world.on('error', (error) => errors.push(error));
  store[hook] = fail;
  await digAt(world, 0);
  await digAt(world, 500);
  await expectRefusal(() => world.flush(), 'store-failed', 'The store "memory" could not be written: the disk is full');
  await world.undo();
  await digAt(world, 20);
  await eventually(() => expect(errors.length).toBeGreaterThan(1));
  expect(errors[0]).toMatchObject({ code: 'store-failed', cause: { message: 'the disk is full' } });
  expect(isDug(await reopen({ snapshot: await world.save() }), 20)).toBe(true);

  const written = store.writes.length;
  store[hook] = async () => {};
  await eventually(() => expect(store.writes.length).toBeGreaterThan(written));
  const copy = await reopen({ store: Object.assign(memoryStore(), { records: store.records }) });
  expect([0, 20, 500].map((x) => isDug(copy, x))).toEqual([true, true, false]);
});

test('a write that fails late does not put its records back over newer ones', async () => {
  const store = memoryStore();
  const world = await openWorld(field.y, { store });
  world.on('error', () => {});
  await world.flush();
  let second = null;
  store.beforeWrite = async () => {
    store.beforeWrite = async () => {};
    await digAt(world, 40);
    second = world.flush();
    await world.save();
    await fail();
  };
  await digAt(world, 20);
  await world.flush().catch(() => {});
  await second;
  await world.dispose();
  const next = await reopen({ store });
  expect([isDug(next, 20), isDug(next, 40)]).toEqual([true, true]);
});

test('data alone is written without being asked, and dispose tries a failed write again', async () => {
  const store = memoryStore();
  await (await openWorld(field.y, { store })).dispose();
  const world = await reopen({ store });
  world.on('error', () => {});
  world.setData('first', Uint8Array.of(1));
  await eventually(() => expect(store.records.has('data/first')).toBe(true));
  store.beforeWrite = vi.fn().mockImplementationOnce(fail).mockImplementationOnce(fail);
  world.setData('last', Uint8Array.of(2));
  await world.dispose();
  expect(store.records.has('data/last')).toBe(true);
});

test('dispose says when the last edits could not be stored, and frees the store', async () => {
  const store = memoryStore();
  const world = await reopen({ store, terrain: { density: field.y } });
  world.on('error', () => {});
  await digAt(world, 0);
  await world.flush();
  store.beforeWrite = fail;
  digAt(world, 20);
  await expectRefusal(() => world.dispose(), 'store-failed', 'its last edits are not stored');
  expect((await reopen({ store })).revision).toBe(1);
});

test('data that a listener sets is stored with the edits that dispose finishes', async () => {
  const store = memoryStore();
  const world = await openWorld(field.y, { store });
  let late = null;
  world.on('edit', () => {
    world.setData('log', Uint8Array.of(...(world.getData('log') ?? []), Number(isDug(world, 20))));
    late = digAt(world, 40).catch((error) => error.code);
  });
  digAt(world, 0);
  digAt(world, 20);
  const disposal = world.dispose();
  await expectRefusal(() => world.setData('log', null), 'disposed', 'disposed');
  await disposal;
  await expectRefusal(() => world.getData('log'), 'disposed', 'disposed');
  const next = await reopen({ store });
  expect([next.revision, next.getData('log'), await late]).toEqual([2, Uint8Array.of(0, 1), 'disposed']);
});

test('two that wait for a locked store are both refused', async () => {
  // A store that is slow to refuse makes the attempts of the two overlap.
  const waiters = [0, 1].map(() => createWorld({ store: { name: 'taken', open: () => sleep(3, null) } }));
  await Promise.all(waiters.map((waiter) => expectRefusal(() => waiter, 'store-locked', 'taken')));
});

test('a snapshot goes into an empty store, and never over a world', async () => {
  const source = await openWorld(field.y);
  await digAt(source, 0);
  const [snapshot, store] = [await source.save(), memoryStore()];
  await (await reopen({ snapshot, store })).dispose();
  const before = new Map(store.records);
  await expectRefusal(() => createWorld({ snapshot, store }), 'invalid-argument', 'holds a world already');
  expect(store.records).toEqual(before);
  expect(await (await reopen({ store })).checksum()).toBe(await source.checksum());
});

test('a store with a stale or missing record is refused, and left alone', async () => {
  const store = memoryStore();
  const world = await openWorld(field.y, { store });
  await digAt(world, 32);
  await world.flush();
  const key = 'blocks/64/0/-64/0';
  const stale = store.records.get(key);
  await digAt(world, 40);
  await world.dispose();
  store.writes.length = 0;
  for (const damage of [() => store.records.set(key, stale), () => store.records.delete(key)]) {
    damage();
    await expectRefusal(() => createWorld({ workers: 0, store }), 'invalid-file', 'The store "memory" is damaged');
  }
  expect(store.writes).toEqual([]);
});

test('a mount that is cancelled at once leaves the store to the next', async () => {
  const [store, controller] = [memoryStore(), new AbortController()];
  const first = createWorld({ store, signal: controller.signal }).catch((error) => error.code);
  controller.abort();
  const world = await openWorld(field.y, { store });
  expect(await first).toBe('aborted');
  await digAt(world, 0);
  await world.dispose();
  expect(isDug(await reopen({ store }), 0)).toBe(true);
});

test('a signal cancels a store that hangs in opening, which is closed if it opens after all', async () => {
  const [store, controller, close] = [memoryStore(), new AbortController(), vi.fn(async () => {})];
  const network = new EventEmitter();
  vi.spyOn(store, 'open').mockImplementationOnce(() => once(network, 'answer').then(() => ({ close })));
  const first = createWorld({ workers: 0, store, signal: controller.signal });
  await eventually(() => expect(store.open).toHaveBeenCalled());
  controller.abort();
  await expect(first).rejects.toMatchObject({ code: 'aborted' });
  await reopen({ store, terrain: { density: field.y } });
  network.emit('answer');
  await eventually(() => expect(close).toHaveBeenCalledOnce());
});

test('a write starts with no timer, and edits do not wait for it', async () => {
  const store = memoryStore();
  await (await reopen({ store, terrain: { density: field.y } })).dispose();
  const world = await reopen({ store });
  const network = new EventEmitter();
  const started = once(network, 'request');
  store.beforeWrite = () => network.emit('request') && once(network, 'answer');
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  await digAt(world, 0);
  await started;
  await digAt(world, 20);
  vi.useRealTimers();
  store.beforeWrite = async () => {};
  network.emit('answer');
  await world.dispose();
  expect((await reopen({ store })).revision).toBe(2);
});

test('`replace` puts a snapshot or a new world in the place of a stored one, in one write', async () => {
  const store = memoryStore();
  const first = await reopen({ store, terrain: { density: field.y } });
  await digAt(first, 0);
  const snapshot = await first.save();
  await digAt(first, 500);
  first.setData('bag', Uint8Array.of(1));
  await first.dispose();
  store.writes.length = 0;
  await (await reopen({ store, snapshot, replace: true })).dispose();
  const second = await reopen({ store });
  expect([isDug(second, 0), isDug(second, 500), second.getData('bag')]).toEqual([true, false, null]);
  expect(store.writes.length).toBe(1);
  await second.dispose();
  store.records.delete('state');
  await (await reopen({ store, seed: 9, terrain: { density: field.y }, replace: true })).dispose();
  expect(await reopen({ store })).toMatchObject({ seed: 9, revision: 0 });
});

test('an unknown option is refused by name', async () => {
  await expectRefusal(() => createWorld({ stores: memoryStore() }), 'invalid-argument', '"stores"');
  await expectRefusal(() => indexedDbStore('a', { persistent: false }), 'invalid-argument', '"persistent"');
});

test('what is no store, or cannot be opened, is refused', async () => {
  await expectRefusal(() => createWorld({ store: 'world' }), 'invalid-argument', 'WorldStore');
  await expectRefusal(() => createWorld({ store: { name: 'a', open: fail } }), 'store-failed', 'could not be opened');
  const open = async () => ({ read: async () => ({ world: Uint8Array.of(1) }), write: fail, close: async () => {} });
  await expectRefusal(() => createWorld({ store: { name: 'a', open } }), 'store-failed', 'must give a Map');
});

/** A store whose journal declines entries of `limit` bytes or more. Its writes wait for `release`. */
async function openDeclining(limit) {
  const [inner, held] = [memoryStore(), []];
  const append = (_, entry) => entry.length < limit;
  const store = { name: 'declining', open: async () => ({ ...(await inner.open()), append }) };
  const world = await reopen({ terrain: { density: field.y }, store });
  inner.beforeWrite = () => new Promise((resolve) => held.push(resolve));
  const release = () => {
    inner.beforeWrite = async () => {};
    for (const resolve of held) resolve();
  };
  onTestFinished(release);
  return { world, inner, release };
}

test.each([
  ['its own entry', 0],
  ['an entry before it', 100_000],
])('when the journal declines %s, an edit resolves once it is written, and holds up no other', async (_, limit) => {
  const { world, inner, release } = await openDeclining(limit);
  world.setData('large', new Uint8Array(200_000));
  await null;
  const tool = { type: 'dig', radius: 2, reach: 20 };
  const ray = { origin: at(50, 9, 0), direction: at(0, -1, 0) };
  const calls = [digAt(world, 0), world.editAlongRay(ray, tool), world.undo(), world.redo()];
  const stored = [];
  const storedRevision = () => readStateRecord(inner.records.get('state'), '').revision;
  const done = calls.map((call) => call.then(({ revision }) => stored.push(storedRevision() >= revision)));
  await world.checksum();
  expect([world.revision, stored]).toEqual([4, []]);
  release();
  await Promise.all(done);
  expect(stored).toEqual([true, true, true, true]);
});

test('edits stop waiting once a write has closed the gap in the journal', async () => {
  const { world, inner, release } = await openDeclining(100_000);
  const hold = inner.beforeWrite;
  release();
  world.setData('large', new Uint8Array(200_000));
  await digAt(world, 0);
  inner.beforeWrite = hold;
  await digAt(world, 20);
  expect(readStateRecord(inner.records.get('state'), '').revision).toBe(1);
  release();
});

test('an edit that waits for a write resolves once its failure is reported, or at dispose', async () => {
  const { world, inner, release } = await openDeclining(0);
  const errors = [];
  world.on('error', ({ code }) => errors.push(code));
  inner.beforeWrite = fail;
  await digAt(world, 0);
  expect(errors).toEqual(['store-failed']);
  release();
  await world.flush();
  await Promise.all([digAt(world, 20), world.dispose()]);
  expect(isDug(await reopen({ store: inner }), 20)).toBe(true);
});

test('the terrain of the options is compiled only for a new world', async () => {
  const store = memoryStore();
  const noises = Array.from({ length: 513 }, (_, salt) => field.simplex2({ wavelength: 9, salt }));
  const options = { store, terrain: { density: field.add(field.y, ...noises) } };
  await expectRefusal(() => reopen(options), 'limit', 'noises');
  expect(store.records.size).toBe(0);
  await (await openWorld(field.y, { store, seed: 4 })).dispose();
  expect((await reopen(options)).seed).toBe(4);
});
