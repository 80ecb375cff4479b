import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { memoryStore, reopen } from '../saves/support.js';
import { drawn, FLAT, layer, looksOf, openScatter, settle, step } from '../scatter/support.js';
import { createGate } from '../support/gate.js';
import { at, build, dig, engineOf, ORIGIN } from '../support/worlds.js';
import { nextTask, openPair } from './pair.js';

const EDITS = [dig(at(32, 0, 32), 12), dig(at(-64, 0, 0), 12), build(at(20, 7, -40), 6)];
const scatterIn = (world) => openScatter(world, [layer(80, { density: 0.02 })]);
const openEdited = () => openPair(EDITS, { density: FLAT });

test('no plant ever shows in a pit, and in the end all others do', async () => {
  const { whole, paged, store, errors } = await openEdited();
  const expected = looksOf(await settle(scatterIn(whole), ORIGIN));
  const scatter = scatterIn(paged);
  const isInPit = ({ foot }) => foot.distanceTo(EDITS[0].shape.center) < 12;
  store.failures = 1;
  for (step(scatter, ORIGIN); scatter.pending; step(scatter, ORIGIN)) {
    expect(drawn(scatter).filter(isInPit)).toEqual([]);
    await sleep(2);
  }
  expect(looksOf(drawn(scatter))).toEqual(expected);
  expect([...errors]).toEqual(['store-failed']);
});

test("a worker's answer does not bring back what a later dig removed", async () => {
  const { whole, paged } = await openEdited();
  const { pager } = engineOf(paged);
  const [whenLoaded, answer] = [pager.whenLoaded.bind(pager), createGate()];
  const late = vi.spyOn(pager, 'whenLoaded').mockImplementation(async (read) => {
    const found = await whenLoaded(read);
    await answer.opened;
    return found;
  });
  const scatter = scatterIn(paged);
  const frames = async (count) => {
    for (let i = 0; i < count; i++, await nextTask()) step(scatter, ORIGIN);
  };
  while (late.mock.calls.length === 0) await frames(1);
  late.mockRestore();
  await frames(100);
  const pits = [-16, 16].flatMap((x) => [-16, 16].map((z) => dig(at(x, 0, z), 12)));
  for (const world of [whole, paged]) await world.edit(pits);
  await frames(5);
  answer.open();
  expect(looksOf(await settle(scatter, ORIGIN))).toEqual(looksOf(await settle(scatterIn(whole), ORIGIN)));
});

test('without `memory`, the calling thread unpacks no region of the world for it', async () => {
  const { whole, store } = await openEdited();
  const world = await reopen({ store: Object.assign(memoryStore(), { records: new Map(store.records) }) });
  const unpack = vi.spyOn(engineOf(world).pager, 'unpack');
  onTestFinished(() => unpack.mockRestore());
  expect(looksOf(await settle(scatterIn(world), ORIGIN))).toEqual(looksOf(await settle(scatterIn(whole), ORIGIN)));
  expect(new Set(unpack.mock.calls.map(([page]) => page.isRegion))).toEqual(new Set([false]));
});
