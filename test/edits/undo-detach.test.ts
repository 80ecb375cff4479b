import { field } from 'karst';
import { expect, test } from 'vitest';
import { at, build, dig, openWorld } from '../support/worlds.js';

const TOP = at(0, 13, 0);

/** A post, and on it a ball that is not in the history, as a merged piece is not. */
async function ballOnPost(options = {}) {
  const world = await openWorld(field.y, options);
  const results = [];
  world.on('edit', (result) => results.push(result));
  await world.edit({ type: 'build', shape: { type: 'capsule', from: at(0, 0, 0), to: at(0, 8, 0), radius: 2 } });
  await world.edit(build(TOP, 4), { undo: false });
  return { world, results };
}

test.each([0, 1])('an undo with `detach` cuts loose what stood on the build, with %i workers', async (workers) => {
  const { world, results } = await ballOnPost({ workers });
  // The later edit must come after both of the undo's.
  await Promise.all([world.undo({ detach: true }), world.edit(build(at(40, 0, 0), 2))]);
  expect(results.map(({ detached }) => detached.length)).toEqual([0, 0, 0, 1, 0]);
  expect(world.raycast({ origin: at(0, 30, 0), direction: at(0, -1, 0) }).point.y).toBeCloseTo(0, 1);

  const copy = await openWorld(field.y);
  for (const { edits } of results) await copy.edit(edits);
  expect([await copy.checksum(), copy.revision]).toEqual([await world.checksum(), world.revision]);

  const [{ model, position }] = results[3].detached;
  const { added } = await copy.edit({ type: 'build', shape: { type: 'model', model, position } });
  expect(added[0] / ((4 / 3) * Math.PI * 4 ** 3)).toBeCloseTo(1, 1);
});

test.each([0.9, 1.3, 1.7, 2.2])(
  'a ball of radius %f is a piece too, and counts as neither removed nor added',
  async (radius) => {
    const world = await openWorld(field.y);
    const results = [];
    world.on('edit', (result) => results.push(result));
    await world.edit(build(at(0, 0, 0), 6));
    await world.edit(build(at(0, 5.6 + radius, 0), radius), { undo: false });
    await world.undo({ detach: true });
    const { detached, removed, added } = results[3];
    expect([detached.length, removed, added]).toEqual([1, {}, {}]);
  },
);

test('without `detach`, or with nothing left in the air, an undo is one edit', async () => {
  const { world } = await ballOnPost();
  await world.undo();
  expect([world.revision, world.densityAt(TOP) < 0]).toEqual([3, true]);
  await world.redo({ detach: true });
  expect([world.revision, world.densityAt(TOP) < 0]).toEqual([4, true]);
});

test('bad options are refused by name, and undo nothing', async () => {
  const { world } = await ballOnPost();
  await expect(world.undo({ detatch: true })).rejects.toThrow(/detatch/);
  await expect(world.redo({ detach: 1 })).rejects.toThrow(/options\.detach/);
  expect(world.revision).toBe(2);
});

test.each([1, 2, 3])('a replica lists a piece of radius %d at its cut, undo and redo', async (radius) => {
  const density = field.min(
    field.y,
    field.box({ center: at(0, 4, 0), size: at(1, 10, 1) }),
    field.sphere({ center: at(0, 8, 0), radius }),
  );
  const [world, copy] = [await openWorld(density), await openWorld(density)];
  const results = [await world.edit({ ...dig(at(0, 3, 0), 2), detach: true }), await world.undo(), await world.redo()];
  const counts = [];
  for (const { edits } of results) {
    const { detached, reattached } = await copy.edit(edits);
    counts.push(detached.length - reattached.length);
  }
  expect(counts).toEqual([1, -1, 1]);
});
