import { createWorld, field, terrains } from 'karst';
import { useWorld, useWorldEvent, WorldProvider } from 'karst/react';
import { Activity, createElement as h, use, useEffect } from 'react';
import { expect, test, vi } from 'vitest';
import { WorldContext } from '../../src/adapters/react/world/context.js';
import { FakeWorker } from '../support/fake-workers.js';
import { at, dig, ORIGIN, openWorld } from '../support/worlds.js';
import { expectFailure, openStage, settle, until } from './stage.js';

/** Makes a new store object on each call, as `indexedDbStore(name)` does. They share one place and its lock. */
function newPlace() {
  const place = { records: new Map(), isLocked: false, opened: 0 };
  const opened = {
    read: async () => place.records,
    async write(changes) {
      for (const [key, record] of changes) record ? place.records.set(key, record) : place.records.delete(key);
    },
    async close() {
      place.isLocked = false;
    },
  };
  place.store = () => ({
    name: 'place',
    async open() {
      if (place.isLocked) return null;
      place.isLocked = true;
      place.opened++;
      return opened;
    },
  });
  return place;
}

const isDisposed = (world) =>
  world.idle().then(
    () => false,
    ({ code }) => code === 'disposed',
  );
const NEVER = new Promise(() => {});
const Stuck = () => use(NEVER);

test('it suspends, opens one world in strict mode, and frees it on unmounting', async () => {
  const [stage, place] = [await openStage(), newPlace()];
  stage.render(stage.provider({ seed: 7, store: place.store() }));
  expect(stage.isSuspended).toBe(true);
  await until(() => stage.world?.seed).toBe(7);
  await settle();
  expect([stage.isSuspended, stage.workers.length, stage.liveWorkers, place.opened]).toEqual([false, 1, 1, 1]);
  stage.render();
  await until(() => [stage.liveWorkers, place.isLocked]).toEqual([0, false]);
});

test('equal inline options, and the options that only say how to run it, keep the world', async () => {
  const [stage, place] = [await openStage(), newPlace()];
  const terrain = () => {
    const heights = Float32Array.of(0, 1, 2, 3);
    // Written out as a tree, this graph has 2⁶⁰ nodes.
    let height = field.heightmap({ heights, width: 2, depth: 2, spacing: 10 });
    for (let i = 0; i < 60; i++) height = field.max(height, field.sub(height, 1));
    return { density: field.sub(field.y, height) };
  };
  const world = await stage.show({ terrain: terrain(), store: place.store(), replace: true });
  await world.edit(dig(ORIGIN, 3));
  await stage.show({ terrain: terrain(), store: place.store(), workers: 2, undoMemory: 1e6 });
  expect(stage.worlds).toEqual([world]);
  expect(await world.undo()).not.toBeNull();
});

test('a snapshot is compared by its bytes', async () => {
  const [stage, source] = [await openStage(), await openWorld(field.y)];
  const first = await source.save();
  await source.edit(dig(ORIGIN, 3));
  for (const snapshot of [first, first.slice(), await source.save()]) await stage.show({ snapshot });
  expect(stage.worlds.map(({ revision }) => revision)).toEqual([0, 1]);
});

test.each([
  ['seed', { seed: 2 }],
  ['terrain', { terrain: { ...terrains.flat(), density: field.add(field.y, 1) } }],
  ['voxelSize', { voxelSize: 0.5 }],
  ['key', { key: 'again' }],
])('a new %s opens a new world, and ends the old one', async (_, props) => {
  const stage = await openStage();
  const first = await stage.show();
  await first.edit(dig(ORIGIN, 3));
  const second = await stage.show(props);
  expect([second.revision, await isDisposed(first), await isDisposed(second)]).toEqual([0, true, false]);
  await until(() => stage.liveWorkers).toBe(1);
});

test('a remount gets the store, with an edit that was still under way', async () => {
  const [stage, place] = [await openStage(), newPlace()];
  for (const round of [0, 1, 2]) {
    const world = await stage.show({ key: round, store: place.store() });
    expect(world.revision).toBe(round);
    world.edit(dig(at(10 * round, 0, 0), 3));
  }
});

test('options that change while it opens leave only the last world', async () => {
  const [stage, place] = [await openStage(), newPlace()];
  for (const seed of [1, 2, 3]) stage.render(stage.provider({ seed, store: place.store(), replace: true }));
  await until(() => stage.worlds.map(({ seed }) => seed)).toEqual([3]);
  await until(() => stage.liveWorkers).toBe(1);
});

test('unmounting while it opens frees the worker and the store', async () => {
  const [stage, place] = [await openStage(), newPlace()];
  const createWorker = () => stage.workers[stage.workers.push(new FakeWorker({ before: () => NEVER })) - 1];
  stage.render(stage.provider({ store: place.store(), createWorker }));
  await until(() => [stage.liveWorkers, place.isLocked, stage.isSuspended]).toEqual([1, true, true]);
  stage.render();
  await until(() => [stage.liveWorkers, place.isLocked]).toEqual([0, false]);
  expect(stage.errors).toEqual([]);
});

test('a render that is thrown away opens nothing', async () => {
  const [stage, place] = [await openStage(), newPlace()];
  stage.render(stage.provider({ store: place.store() }), h(Stuck));
  await settle();
  expect([stage.isSuspended, stage.workers.length, place.opened]).toEqual([true, 0, 0]);
});

test('the world outlasts a child that suspends, and a hidden Activity', async () => {
  const stage = await openStage();
  const render = async (mode, ...children) => {
    stage.render(h(Activity, { mode }, stage.provider({}, ...children)));
    await settle();
  };
  await render('visible');
  await until(() => stage.worlds.length).toBe(1);
  await render('visible', h(Stuck));
  expect(stage.isSuspended).toBe(true);
  await render('hidden');
  await until(() => stage.world).toBeNull();
  await render('visible');
  expect([stage.worlds.length, await isDisposed(stage.world)]).toEqual([1, false]);
  // The stage checks that unmounting it while it is hidden frees the worker.
  await render('hidden');
});

test("a component's clean-up can still use the world", async () => {
  const [stage, place] = [await openStage(), newPlace()];
  function Inventory() {
    const world = useWorld();
    useEffect(() => () => world.setData('revision', Uint8Array.of(world.revision)), [world]);
  }
  await (await stage.show({ store: place.store() }, h(Inventory))).edit(dig(ORIGIN, 3));
  const again = await stage.show({ key: 'again', store: place.store() });
  expect(again.getData('revision')).toEqual(Uint8Array.of(1));
});

test('the world stays open for a canvas that unmounts later than the page', async () => {
  const [page, canvas] = [await openStage(), await openStage()];
  const Scene = () => void useWorld();
  // This is how <Canvas> carries the page's contexts into its own root.
  function Bridge() {
    const value = use(WorldContext);
    useEffect(() => void setTimeout(() => canvas.render(h(WorldContext, { value }, h(Scene)))), [value]);
  }
  const world = await page.show({}, h(Bridge));
  await settle();
  page.render();
  await settle();
  expect(await isDisposed(world)).toBe(false);
  canvas.render();
  await until(() => isDisposed(world)).toBe(true);
});

test("the game's own world is given out at once, and is left open", async () => {
  const [stage, world] = [await openStage(), await openWorld(field.y)];
  stage.render(stage.provider({ world }));
  expect(stage.world).toBe(world);
  stage.render();
  await settle();
  expect(await isDisposed(world)).toBe(false);
});

test('a new backend goes to the same world, and a bad one to the error boundary', async () => {
  const stage = await openStage();
  await stage.show();
  await stage.show({ backend: 'gpu' });
  await expectFailure(stage, 'backend');
  expect(stage.workers).toHaveLength(1);
});

test('a store that fails reaches the error boundary', async () => {
  const stage = await openStage();
  await stage.show({ store: { name: 'broken', open: () => Promise.reject(new Error('no disk')) } });
  await expectFailure(stage, 'no disk', 'store-failed');
});

test.each([
  ['"sead" in the props of <WorldProvider>', { sead: 1 }],
  ['seed must be', { seed: 'one' }],
  ['store must be', { store: 'mine' }],
  ['world must be', { world: NEVER }],
  ['cannot also take seed', { world: {}, seed: 1 }],
])('a bad prop is named: %s', async (cause, props) => {
  const stage = await openStage();
  await stage.show(props);
  await expectFailure(stage, cause);
});

test('a disposed world is refused', async () => {
  const [stage, world] = [await openStage(), await createWorld({ workers: 0, terrain: terrains.flat() })];
  await world.dispose();
  stage.render(h(WorldProvider, { world }));
  await expectFailure(stage, 'disposed', 'disposed');
});

test('a hook outside a provider says so', async () => {
  const stage = await openStage();
  stage.render(h(() => void useWorld()));
  await expectFailure(stage, 'useWorld() must be used inside a <WorldProvider>');
});

test('useWorldEvent calls the latest listener, once, until it unmounts', async () => {
  const stage = await openStage();
  const Listener = ({ listener }) => useWorldEvent('edit', listener);
  const [first, second] = [vi.fn(), vi.fn()];
  for (const listener of [first, second, null]) {
    const world = await stage.show({}, listener && h(Listener, { listener }));
    await world.edit(dig(at(10 * world.revision, 0, 0), 3));
  }
  const revisionsOf = ({ mock }) => mock.calls.map(([{ revision }]) => revision);
  expect([revisionsOf(first), revisionsOf(second)]).toEqual([[1], [2]]);
});
