// A world with almost no memory must behave like one that never packs anything.
import { createWorld } from 'karst';
import { expect, onTestFinished, test } from 'vitest';
import { unpackRecords } from '../../src/terrain/save/records/records.js';
import { randomEdit } from '../support/edits.js';
import { FakeWorker } from '../support/fake-workers.js';
import { seededRandom } from '../support/meshes.js';
import { expectSound, fingerprints } from '../support/surface.js';
import { asteroid, at, build, dig, openWorld } from '../support/worlds.js';
import { keyedStore, shuffling } from './support.js';

const RADIUS = 90;
const GROUND = asteroid(RADIUS);
const VIEW = { viewDistance: 9000, detailDistance: 0 };

function onGround(random) {
  const [y, turn] = [2 * random() - 1, 2 * Math.PI * random()];
  const level = RADIUS * Math.sqrt(1 - y * y);
  return at(level * Math.cos(turn), RADIUS * y, level * Math.sin(turn));
}

function moved(edit, by) {
  const shift = (object) =>
    Object.fromEntries(
      Object.entries(object).map(([name, value]) => {
        const isPlace = ['center', 'from', 'to', 'position', 'point'].includes(name);
        return [name, isPlace ? at(value.x + by.x, value.y + by.y, value.z + by.z) : value];
      }),
    );
  return { ...shift(edit), shape: shift(edit.shape) };
}

/** Something to do to both worlds. */
function randomAct(random) {
  const [choice, place] = [random(), onGround(random)];
  const edit = moved(randomEdit(random), place);
  const ray = { origin: at(2 * place.x, 2 * place.y, 2 * place.z), direction: at(-place.x, -place.y, -place.z) };
  if (choice < 0.15) return (world) => world.undo();
  if (choice < 0.22) return (world) => world.redo();
  if (choice < 0.35) return (world) => world.editAlongRay(ray, { type: 'dig', radius: 5, reach: 400, detach: true });
  if (choice < 0.42) return (world) => world.edit([edit, dig(at(-place.x, place.y, place.z), 6)], { undo: false });
  return (world) => world.edit(edit);
}

const outcomeOf = (result) =>
  result && { ...result, edits: result.edits.length, detached: result.detached.map(({ model }) => model.id) };

async function pagedWorld(store, options = {}) {
  const world = await createWorld({ terrain: { density: GROUND }, store, memory: 0, workers: 0, ...options });
  onTestFinished(() => world.dispose());
  return world;
}

test.each([
  [1, 0],
  [2, 2],
])('edits, undos and flights, with reads in any order (seed %d, %d workers)', async (seed, workers) => {
  const [random, store] = [seededRandom(seed), keyedStore()];
  store.beforeGet = shuffling(seededRandom(seed + 100));
  const whole = await openWorld(GROUND, { memory: Infinity });
  const paged = await pagedWorld(store, { workers, createWorker: () => new FakeWorker() });
  const errors = [];
  paged.on('error', (error) => errors.push(error));
  paged.on('swap', () => expectSound(paged.chunks()));
  const viewers = [whole, paged].map((world) => world.addViewer({ position: at(0, 3000, 0), ...VIEW }));
  for (let step = 1; step <= 60; step++) {
    const act = randomAct(random);
    expect(outcomeOf(await act(paged)), `step ${step}`).toEqual(outcomeOf(await act(whole)));
    if (step % 3 === 0) await paged.flush();
    if (step % 12 !== 0) continue;
    const position = at(0, RADIUS + 2 ** (6 + ((step / 12) % 5)), 0);
    for (const viewer of viewers) viewer.moveTo(position);
    await Promise.all([whole.idle(), paged.idle()]);
    expect(fingerprints(paged.chunks()), `step ${step}`).toEqual(fingerprints(whole.chunks()));
    expect(await paged.checksum()).toBe(await whole.checksum());
  }
  expect(errors).toEqual([]);
  expect(store.reads.length).toBeGreaterThan(100);
  expect(Buffer.from(await paged.save()).equals(await whole.save())).toBe(true);
});

test('a read that fails refuses an edit whole, and only delays the view', async () => {
  const [random, store] = [seededRandom(3), keyedStore()];
  const [whole, paged] = [await openWorld(GROUND, { memory: Infinity }), await pagedWorld(store)];
  const failing = seededRandom(4);
  store.beforeGet = async () => {
    if (failing() < 0.04) throw new Error('the line is down');
  };
  const codes = new Set();
  paged.on('error', ({ code }) => codes.add(code));
  paged.on('swap', () => expectSound(paged.chunks()));
  let refused = 0;
  for (let step = 0; step < 50; step++) {
    const act = randomAct(random);
    const result = await act(paged).catch((error) => error);
    if (result instanceof Error) {
      expect([result.code, paged.revision]).toEqual(['store-failed', whole.revision]);
      refused++;
    } else expect(outcomeOf(result)).toEqual(outcomeOf(await act(whole)));
    await paged.flush().catch(() => {});
  }
  for (const world of [whole, paged]) world.addViewer({ position: at(0, 200, 0), ...VIEW });
  await Promise.all([whole.idle(), paged.idle()]);
  expect(fingerprints(paged.chunks())).toEqual(fingerprints(whole.chunks()));
  store.beforeGet = async () => {};
  expect(Buffer.from(await paged.save()).equals(await whole.save())).toBe(true);
  expect([refused > 0, ...codes]).toEqual([true, 'store-failed']);
});

test('large edits and their undos cross regions that are only in the store', async () => {
  const store = keyedStore();
  const [whole, paged] = [await openWorld(GROUND, { memory: Infinity }), await pagedWorld(store)];
  const acts = [
    (world) => world.edit([0, 1, 2, 3].map((i) => dig(at(30 * i - 40, 85, 10), 9))),
    (world) => world.edit(build(at(0, 100, 0), 50, 2)),
    (world) => world.edit({ ...dig(at(64, 64, 0), 70), detach: true }),
    (world) => world.undo(),
    (world) => world.undo(),
    (world) => world.redo(),
  ];
  for (const act of acts) {
    expect(outcomeOf(await act(paged))).toEqual(outcomeOf(await act(whole)));
    await paged.flush();
    expect(await paged.checksum()).toBe(await whole.checksum());
  }
  await paged.dispose();
  const snapshot = await whole.save();
  expect(Buffer.from(await (await pagedWorld(store)).save()).equals(snapshot)).toBe(true);
  // Nothing is left in the store that the index does not list.
  expect([...store.records.keys()].sort()).toEqual([...unpackRecords(snapshot, '').keys()].sort());
});

test('the search for support follows a bridge far into the store', async () => {
  const paged = await pagedWorld(keyedStore());
  const bridge = { type: 'capsule', from: at(60, 0, 0), to: at(400, 0, 0), radius: 3 };
  await paged.edit({ type: 'build', shape: bridge });
  await paged.flush();
  const { detached } = await paged.edit({ ...dig(at(130, 0, 0), 6), detach: true });
  expect(detached.length).toBe(1);
  expect(detached[0].model.volume / (Math.PI * 9 * (400 - 136))).toBeCloseTo(1, 1);
});
