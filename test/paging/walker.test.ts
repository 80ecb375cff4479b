import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createWalker } from 'karst';
import { expect, test } from 'vitest';
import { at, dig, ORIGIN } from '../support/worlds.js';
import { nextTask, openPair } from './pair.js';

const EAST = { velocity: at(4, 0, 0) };

/** The places after each step that moved the walker. */
async function walk(walker, steps) {
  const places = [];
  for (let last = walker.position; places.length < steps; await nextTask()) {
    if (walker.position.x === last.x && walker.position.y === last.y) walker.step(1 / 10, EAST);
    if (walker.position.x === last.x && walker.position.y === last.y) continue;
    last = walker.position;
    places.push(last);
  }
  return places;
}

test('a walker waits for its ground, and then goes the same way', async () => {
  const { whole, paged, store, errors } = await openPair([dig(at(32, 0, 32), 8), dig(at(900, 0, 32), 8)]);
  const start = at(30, 0, 32);
  const [expected, walker] = [whole, paged].map((world) => createWalker(world, { position: start }));
  store.failures = 3;
  for (let step = 0; step < 5; step++) walker.step(1 / 10, EAST);
  expect(walker.position).toEqual(start);
  const places = await walk(expected, 12);
  expect(places.at(-1).y).toBeLessThan(-4);
  expect(await walk(walker, 12)).toEqual(places);
  expect([...errors]).toEqual(['store-failed']);

  for (const each of [expected, walker]) each.moveTo(at(898, 0, 32));
  expect(await walk(walker, 12)).toEqual(await walk(expected, 12));
});

test('a teleport cancels the step that waits', async () => {
  const { paged } = await openPair([dig(at(32, 0, 32), 8)]);
  const walker = createWalker(paged, { position: at(30, 0, 32) });
  walker.step(1, EAST);
  walker.moveTo(at(-500, 9, 0));
  await paged.load({ min: at(0, -9, 0), max: at(60, 9, 60) });
  for (let turn = 0; turn < 20; turn++) await nextTask();
  expect(walker.position).toEqual(at(-500, 9, 0));
});

test('a buried walker finds a way out that lies beyond its surroundings', async () => {
  const { whole, paged } = await openPair([dig(at(32, -20, 32), 30)]);
  const [expected, walker] = [whole, paged].map((world) => createWalker(world, { position: at(32, -700, 32) }));
  const places = await walk(expected, 2);
  expect(places[0].y).toBeLessThan(-40);
  expect(await walk(walker, 2)).toEqual(places);
});

test('a walker that is collected releases its ground', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const { paged, held } = await openPair([dig(ORIGIN, 4)]);
  const kept = createWalker(paged, { position: ORIGIN });
  createWalker(paged, { position: ORIGIN });
  expect(held.size).toBe(2);
  await expect.poll(() => collect() ?? held.size).toBe(1);
  expect(kept.position).toEqual(ORIGIN);
});
