import fc from 'fast-check';
import { createWorld, terrains } from 'karst';
import { expect, onTestFinished, test } from 'vitest';
import { Tally } from '../../demo/worksite/tally.js';

async function open() {
  const world = await createWorld({ terrain: terrains.flat(), workers: 0 });
  onTestFinished(() => world.dispose());
  return world;
}

const ball = (x, y, radius) => ({ type: 'sphere', center: { x, y, z: 0 }, radius });

test('a dig counts its volume by material, and building, smoothing and flattening count nothing', async () => {
  const world = await open();
  const tally = new Tally(world);
  const point = { x: 0, y: -2, z: 0 };
  for (const edit of [
    { type: 'dig', shape: ball(0, -30, 5) },
    { type: 'build', shape: ball(0, 30, 4), material: 4 },
    { type: 'dig', shape: ball(0, 30, 6) },
    { type: 'flatten', shape: ball(0, 0, 5), point, normal: { x: 0, y: 1, z: 0 } },
    { type: 'smooth', shape: ball(0, 0, 6) },
  ]) {
    tally.record(await world.edit(edit));
  }
  const radii = tally.mined.map((volume) => Math.cbrt((3 * volume) / (4 * Math.PI)));
  expect(radii).toEqual([expect.closeTo(5, 1), 0, 0, 0, expect.closeTo(4, 1)]);
  expect(new Tally(world).mined).toEqual(tally.mined);
});

test('whenever undo or redo brings back some ground, it brings back the count that went with it', async () => {
  const stroke = fc.tuple(fc.constantFrom('dig', 'dig', 'build', 'smooth'), fc.integer({ min: 1, max: 3 }));
  const moves = fc.array(fc.oneof(stroke, fc.constant('undo'), fc.constantFrom('undo', 'redo')), { minLength: 12 });
  const property = fc.asyncProperty(moves, async (each) => {
    const world = await open();
    const tally = new Tally(world);
    const counts = new Map([[await world.checksum(), tally.mined]]);
    for (const [i, move] of each.entries()) {
      if (typeof move === 'string') {
        await tally.travel(move);
        expect(tally.mined).toEqual(counts.get(await world.checksum()));
        continue;
      }
      const [type, dabs] = move;
      for (let dab = 0; dab < dabs; dab++) {
        tally.record(await world.edit({ type, shape: ball(2 * i + dab, 0, 3) }, { undo: `${i}` }), `${i}`);
      }
      counts.set(await world.checksum(), tally.mined);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 4 });
});

test('a count in a save that makes no sense is taken as nothing', async () => {
  const world = await open();
  world.setData('demo/mined', new TextEncoder().encode('12 <b> -4 Infinity'));
  expect(new Tally(world).mined).toEqual([12, 0, 0, 0, 0]);
});

test('what was dug out of a piece goes back with the dig that freed it, and with no other', async () => {
  const world = await open();
  const tally = new Tally(world);
  const post = { type: 'capsule', from: { x: 0, y: 0, z: 0 }, to: { x: 0, y: 20, z: 0 }, radius: 2 };
  await world.edit({ type: 'build', shape: post }, { undo: false });
  const cut = await world.edit({ type: 'dig', shape: ball(0, 8, 4), detach: true });
  // As an explosion's, its result comes after that of a later edit.
  tally.record(await world.edit({ type: 'build', shape: ball(30, 0, 2) }));
  tally.recordSoon(new Promise((resolve) => setTimeout(resolve, 5, cut)));
  tally.recordFromPiece({ 3: 7 }, { x: 1, y: 2, z: 3 });
  await tally.travel('undo');
  tally.recordFromPiece({ 4: 5 }, cut.detached[0].position);
  expect(tally.mined).toEqual([cut.removed[0], 0, 0, 7, 5]);
  await tally.travel('undo');
  expect(tally.mined).toEqual([0, 0, 0, 7, 0]);
  await tally.travel('redo');
  expect(tally.mined).toEqual([cut.removed[0], 0, 0, 7, 0]);
});
