import fc from 'fast-check';
import { createWorld, terrains } from 'karst';
import { expect, onTestFinished, test } from 'vitest';
import { Tally } from '../../demo/tally.js';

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
