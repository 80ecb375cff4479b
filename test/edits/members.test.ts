import { field } from 'karst';
import { expect, test } from 'vitest';
import { expectRefusal } from '../support/refusal.js';
import { at, DOWN, dig, ORIGIN, openWorld, sphere } from '../support/worlds.js';

test('an unknown member of an edit, a shape, a tool or their options is refused by name', async () => {
  const world = await openWorld(field.y);
  const [edit, ray] = [dig(ORIGIN, 3), { origin: at(0, 5, 0), direction: DOWN }];
  for (const [member, call] of Object.entries({
    powr: () => world.edit({ ...edit, powr: 1 }),
    dryRun: () => world.edit([edit, { ...edit, dryRun: true }]),
    blend: () => world.edit({ ...edit, type: 'smooth', blend: 1 }),
    rotation: () => world.edit({ ...edit, shape: { ...edit.shape, rotation: { ...ORIGIN, w: 1 } } }),
    history: () => world.edit(edit, { history: false }),
    peirce: () => world.editAlongRay(ray, { type: 'dig', radius: 2, reach: 9, peirce: true }),
    size: () => world.overlaps({ ...edit.shape, size: 2 }),
  })) {
    await expectRefusal(call, 'invalid-argument', `"${member}"`);
  }
  expect(world.revision).toBe(0);
});

test('vectors and rays may carry more, and a member may be undefined', async () => {
  const world = await openWorld(field.y);
  await world.edit({ type: 'dig', shape: sphere({ ...ORIGIN, isVector3: true }, 3), material: undefined });
  await world.editAlongRay({ origin: at(9, 5, 0), direction: DOWN, id: 1 }, { type: 'dig', radius: 2, reach: 9 });
  expect(world.revision).toBe(2);
});
