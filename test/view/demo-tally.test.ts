import fc from 'fast-check';
import { createWorld, terrains } from 'karst';
import { expect, onTestFinished, test } from 'vitest';
import { History } from '../../demo/editing/history.js';
import { MinedTotals } from '../../demo/editing/mined-totals.js';

async function open(options = {}) {
  const world = await createWorld({ terrain: terrains.flat(), workers: 0, ...options });
  onTestFinished(() => world.dispose());
  const minedTotals = new MinedTotals(world);
  const history = new History(world, minedTotals, { canFall: () => false, onChange() {} });
  async function make(edit, stroke = undefined) {
    let result = null;
    const work = async (act) => {
      result = await world.edit(edit, act.options);
      act.record(result);
    };
    await history.perform(edit.type, work, stroke);
    return result;
  }
  return { world, minedTotals, history, make };
}

const ball = (x, y, radius) => ({ type: 'sphere', center: { x, y, z: 0 }, radius });

test('a dig counts its volume by material, and building, smoothing and flattening count nothing', async () => {
  const { world, minedTotals, make } = await open();
  const point = { x: 0, y: -2, z: 0 };
  for (const edit of [
    { type: 'dig', shape: ball(0, -30, 5) },
    { type: 'build', shape: ball(0, 30, 4), material: 4 },
    { type: 'dig', shape: ball(0, 30, 6) },
    { type: 'flatten', shape: ball(0, 0, 5), point, normal: { x: 0, y: 1, z: 0 } },
    { type: 'smooth', shape: ball(0, 0, 6) },
  ]) {
    await make(edit);
  }
  const radii = minedTotals.mined.map((volume) => Math.cbrt((3 * volume) / (4 * Math.PI)));
  expect(radii).toEqual([expect.closeTo(5, 1), 0, 0, 0, expect.closeTo(4, 1)]);
  expect(new MinedTotals(world).mined).toEqual(minedTotals.mined);
});

test('whenever undo or redo brings back some ground, it brings back the count that went with it', async () => {
  const stroke = fc.tuple(fc.constantFrom('dig', 'dig', 'build', 'smooth'), fc.integer({ min: 1, max: 3 }));
  const moves = fc.array(fc.oneof(stroke, fc.constant('undo'), fc.constantFrom('undo', 'redo')), { minLength: 12 });
  const property = fc.asyncProperty(moves, async (each) => {
    const { world, minedTotals, history, make } = await open();
    const counts = new Map([[await world.checksum(), minedTotals.mined]]);
    for (const [i, move] of each.entries()) {
      if (typeof move === 'string') {
        await history.go(move);
        expect(minedTotals.mined).toEqual(counts.get(await world.checksum()));
        continue;
      }
      const [[type, dabs], stroke] = [move, {}];
      for (let dab = 0; dab < dabs; dab++) {
        await make({ type, shape: ball(2 * i + dab, 0, 3) }, stroke);
      }
      counts.set(await world.checksum(), minedTotals.mined);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 4 });
});

test('a count in a save that makes no sense is taken as nothing', async () => {
  const { world } = await open();
  world.setData('demo/mined', new TextEncoder().encode('12 <b> -4 Infinity'));
  expect(new MinedTotals(world).mined).toEqual([12, 0, 0, 0, 0]);
});

test('what was dug out of a piece goes back with the dig that freed it, and with no other', async () => {
  const { world, minedTotals, history, make } = await open();
  const post = { type: 'capsule', from: { x: 0, y: 0, z: 0 }, to: { x: 0, y: 20, z: 0 }, radius: 2 };
  await world.edit({ type: 'build', shape: post }, { undo: false });
  const cut = await make({ type: 'dig', shape: ball(0, 8, 4), detach: true });
  await make({ type: 'build', shape: ball(30, 0, 2) });
  history.recordFromPiece({ 3: 7 }, { x: 1, y: 2, z: 3 });
  history.recordFromPiece({ 4: 5 }, cut.detached[0].position);
  await history.go('undo');
  expect(minedTotals.mined).toEqual([cut.removed[0], 0, 0, 7, 5]);
  await history.go('undo');
  expect(minedTotals.mined).toEqual([0, 0, 0, 7, 0]);
  await history.go('redo');
  expect(minedTotals.mined).toEqual([cut.removed[0], 0, 0, 7, 0]);
});

test('a dig that the history had no room for stays dug, and stays counted', async () => {
  const { minedTotals, history, make } = await open({ undoMemory: 0 });
  const { removed } = await make({ type: 'dig', shape: ball(0, -30, 5) });
  expect(await history.go('undo')).toBe('Cannot undo: dig\nThe history had no room to keep it.');
  expect([minedTotals.mined[0], await history.go('redo')]).toEqual([removed[0], 'Nothing to redo']);
});
