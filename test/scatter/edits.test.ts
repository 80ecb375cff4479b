import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { at, build, dig, sphere } from '../support/worlds.js';
import { drawn, FLAT, layer, looksOf, openScatter, openWorld, settle, step } from './support.js';

const EYE = at(0, 3, 0);
const MIDDLE = new Vector3(2, 0, -1);

describe.each([
  { name: 'a dense layer', density: 1, distance: 30, radius: 5 },
  { name: 'a sparse layer', density: 0.025, distance: 80, radius: 24 },
])('$name', ({ density, distance, radius }) => {
  const roof = { type: 'box', center: at(MIDDLE.x, 4, MIDDLE.z), size: at(2 * radius, 2, 2 * radius) };
  const layers = [layer([distance / 4, distance], { density, materials: ['grass'], scale: [3, 3] })];

  test.each([
    { name: 'dug away', edit: dig(MIDDLE, radius), spared: radius + 3 },
    { name: 'buried', edit: build(MIDDLE, radius, 1), spared: radius + 3 },
    { name: 'painted', edit: { type: 'paint', shape: sphere(MIDDLE, radius), material: 0 }, spared: radius + 3 },
    { name: 'roofed over', edit: { type: 'build', shape: roof, material: 1 }, spared: 1.42 * radius + 2 },
  ])('goes where it is $name, and comes back on undo', async ({ edit, spared }) => {
    const world = await openWorld({ density: FLAT });
    const scatter = openScatter(world, layers);
    const before = await settle(scatter, EYE);
    const isInside = ({ foot }) => foot.distanceTo(MIDDLE) < radius - 1;
    const isOutside = ({ foot }) => foot.distanceTo(MIDDLE) > spared;
    expect(before.filter(isInside).length).toBeGreaterThan(20);

    await world.edit(edit);
    expect(scatter.pending).toBe(true);
    const after = await settle(scatter, EYE);
    expect(after.filter(isInside)).toEqual([]);
    expect(looksOf(after.filter(isOutside))).toEqual(looksOf(before.filter(isOutside)));
    // Nothing grows on the new ground, and a latecomer sees the same.
    const known = new Set(looksOf(before));
    expect(looksOf(after).filter((look) => !known.has(look))).toEqual([]);
    expect(looksOf(await settle(openScatter(world, layers), EYE))).toEqual(looksOf(after));

    await world.undo();
    expect(looksOf(await settle(scatter, EYE))).toEqual(looksOf(before));
  });
});

test('a dig shows in the next frame, while the eye moves', async () => {
  const world = await openWorld({ density: FLAT });
  const scatter = openScatter(world, [layer(40, { density: 2 })]);
  await settle(scatter, EYE);
  await world.edit(dig(MIDDLE, 3));
  step(scatter, at(1, 3, 0));
  expect(drawn(scatter).filter(({ foot }) => foot.distanceTo(MIDDLE) < 3)).toEqual([]);
});
