import { createWalker, field, KarstError } from 'karst';
import { expect, test } from 'vitest';
import { at, east, STILL, scene, settled } from './scenes.js';

function expectRefusal(call, code, cause) {
  expect(call).toThrow(KarstError);
  expect(call).toThrow(expect.objectContaining({ code, message: expect.stringContaining(cause) }));
}

test('bad options are refused by name', async () => {
  const { world } = await scene(field.y);
  const create = (options) => () => createWalker(world, { position: at(0, 0, 0), ...options });
  for (const name of ['radius', 'height', 'gravity', 'jumpSpeed', 'maxSlope', 'stepHeight']) {
    for (const value of [NaN, Infinity, -1, '1', null])
      expectRefusal(create({ [name]: value }), 'invalid-argument', name);
  }
  expectRefusal(() => createWalker(world), 'invalid-argument', 'options');
  expectRefusal(create({ position: at(0, NaN, 0) }), 'invalid-argument', 'position.y');
  expectRefusal(create({ radius: 0 }), 'invalid-argument', 'radius');
  expectRefusal(create({ radius: 1, height: 1.8 }), 'invalid-argument', 'twice the radius');
  expectRefusal(create({ stepHeight: 2 }), 'invalid-argument', 'stepHeight');
  expectRefusal(create({ maxSlope: 45 }), 'invalid-argument', 'radians');
  expectRefusal(create({ position: at(2e7, 0, 0) }), 'limit', 'position');
  expectRefusal(create({ radius: 1e-9 }), 'limit', 'radius');
  expectRefusal(create({ radius: 65 }), 'limit', 'radius');
  expectRefusal(create({ height: 257 }), 'limit', 'height');
});

test.each([
  { radius: 3 },
  { height: 0.2 },
  { radius: 0.5, height: 1 },
  { maxSlope: 0, stepHeight: 0, jumpSpeed: 0 },
  { maxSlope: Math.PI / 2 },
])('the defaults fit round %o', async (options) => {
  const { walker } = await settled(field.y, options);
  walker.step(1, east(2));
  expect(walker.grounded).toBe(true);
  expect(walker.position.x).toBeCloseTo(2, 6);
});

test('a refused call changes nothing, even in mid-jump', async () => {
  const { world, walker } = await settled(field.y);
  const twin = createWalker(world, { position: at(0, 0.1, 0) });
  twin.step(1, STILL);
  for (const each of [walker, twin]) each.step(0.1, { ...east(1), jump: true });

  for (const seconds of [NaN, -1, Infinity])
    expectRefusal(() => walker.step(seconds, STILL), 'invalid-argument', 'seconds');
  expectRefusal(() => walker.step(1), 'invalid-argument', 'input');
  expectRefusal(() => walker.step(1, {}), 'invalid-argument', 'velocity');
  expectRefusal(() => walker.step(1, { ...east(NaN), fly: true }), 'invalid-argument', 'velocity.x');
  expectRefusal(() => walker.step(1, { ...STILL, up: at(0, 0, 0) }), 'invalid-argument', 'up');
  expectRefusal(() => walker.moveTo(at(0, 0, NaN)), 'invalid-argument', 'position.z');
  expectRefusal(() => walker.moveTo(at(0, -1e9, 0)), 'limit', 'position');

  for (const each of [walker, twin]) each.step(0.1, east(1));
  expect(walker.position).toEqual(twin.position);
  expect(walker.position.y).toBeCloseTo(1, 1);
});

test('positions are copied on the way in and on the way out', async () => {
  const given = at(1, 5, 2);
  const { walker } = await scene(field.y, { position: given });
  given.x = 7;
  walker.position.z = 7;
  const snapshot = walker.position;
  walker.moveTo(given);
  given.y = 50;
  expect(walker.position).toEqual(at(7, 5, 2));
  walker.step(1, STILL);
  expect(snapshot).toEqual(at(1, 5, 2));
});

test('a teleport ends a fall', async () => {
  const { walker } = await settled(field.y, { position: at(0, 100, 0) });
  walker.moveTo(at(0, 100, 0));
  walker.step(1, STILL);
  expect(walker.position.y).toBeCloseTo(90, 6);
});

test('once the world is disposed, calls are refused and the last state can still be read', async () => {
  const { world, walker } = await settled(field.y);
  const last = walker.position;
  await world.dispose();
  expectRefusal(() => walker.step(1, { ...east(1), up: at(1, 0, 0) }), 'disposed', 'disposed');
  expectRefusal(() => walker.moveTo(at(0, 9, 0)), 'disposed', 'disposed');
  expectRefusal(() => createWalker(world, { position: last }), 'disposed', 'disposed');
  expect([walker.position, walker.grounded]).toEqual([last, true]);
});
