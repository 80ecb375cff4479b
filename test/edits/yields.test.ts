import { field, terrains } from 'karst';
import { expect, test } from 'vitest';
import { ballVolume, cuboid, expectWithin, total } from '../support/edits.js';
import { seededRandom } from '../support/meshes.js';
import { expectSound, volumeOf } from '../support/surface.js';
import { asteroid, at, build, DOWN, dig, groundAt, look, ORIGIN, openWorld, sphere } from '../support/worlds.js';

const { add, mul, select, x, y } = field;
const openLayers = (material, options = {}) => openWorld(y, { terrain: { density: y, material }, ...options });
const [ROCK, GRASS, SOIL, ORE] = [0, 1, 3, 4];

test('a dig of radius 5 in solid ground yields about 524 m³, by material, and the same dig again nothing', async () => {
  const world = await openLayers(select(add(x, 0.5), ORE, SOIL));
  const { removed, added, detached } = await world.edit(dig(at(-0.5, -40, 0.3), 5));
  expect([Object.keys(removed), added, detached]).toEqual([[`${SOIL}`, `${ORE}`], {}, []]);
  for (const material of [SOIL, ORE]) expectWithin(removed[material], 524 / 2, 0.01);
  const again = await world.edit(dig(at(-0.5, -40, 0.3), 5));
  expect([again.removed, again.added]).toEqual([{}, {}]);
});

test.each([1, 0.3])('shapes yield their volume within 3%, wherever they lie (voxel size %d)', async (voxelSize) => {
  const world = await openWorld(y, { voxelSize });
  const random = seededRandom(2);
  const inMetres = (...voxels) => at(...voxels.map((count) => count * voxelSize));
  for (let i = 0; i < 12; i++) {
    const offset = () => [0, 0.5][i] ?? random();
    const place = (row) => inMetres(40 * i + offset(), -60 + offset(), 40 * row + offset());
    const radius = (2 + (i % 4)) * voxelSize;
    const from = place(2);
    const to = at(from.x + 6 * voxelSize, from.y + 8 * voxelSize, from.z);
    for (const [shape, volume] of [
      [sphere(place(0), radius), ballVolume(radius)],
      [cuboid(place(1), inMetres(6, 6, 8)), 288 * voxelSize ** 3],
      [{ type: 'capsule', from, to, radius }, ballVolume(radius) + Math.PI * radius ** 2 * 10 * voxelSize],
      [cuboid(place(3), inMetres(10, 10, 10), { x: random(), y: random(), z: 0, w: 1 }), 1000 * voxelSize ** 3],
    ]) {
      expectWithin(total((await world.edit({ type: 'dig', shape })).removed), volume, 0.03);
      expectWithin((await world.edit({ type: 'build', shape, material: 2 })).added[2], volume, 0.03);
    }
  }
});

test.each([0.05, 1, 20])('only the part that was ground, or air, counts (gradient %d)', async (gradient) => {
  const world = await openWorld(mul(y, gradient));
  expectWithin((await world.edit(dig(ORIGIN, 5))).removed[0], ballVolume(5) / 2, 0.02);
  expectWithin((await world.edit(build(at(40, 0, 0), 5, 2))).added[2], ballVolume(5) / 2, 0.02);
  const standing = await world.edit({ type: 'build', shape: cuboid(at(80, 3, 0), at(10, 6, 10)), material: 1 });
  expectWithin(standing.added[1], 600, 0.02);
  expect(await world.edit(dig(at(0, 50, 0), 5))).toMatchObject({ removed: {} });
  const painted = await world.edit({ type: 'paint', shape: sphere(at(0, -20, 0), 5), material: 1 });
  expect([painted.removed, painted.added]).toEqual([{}, {}]);
});

test('boxes dug side by side each yield their own volume', async () => {
  const world = await openWorld(y);
  for (let i = 0; i < 4; i++) {
    const { removed } = await world.edit({ type: 'dig', shape: cuboid(at(4 * i, -30, 0), at(4, 4, 4)) });
    expectWithin(removed[0], 64, 0.03);
  }
});

test('the yields of many overlapping edits add up to the change in the volume of the mesh', async () => {
  const world = await openWorld(asteroid(24));
  const volume = async () => volumeOf(await look(world, ORIGIN, 64));
  const [before, random] = [await volume(), seededRandom(3)];
  let mined = 0;
  for (let i = 0; i < 60; i++) {
    const center = at(22 - i / 2, 4 * random(), 4 * random());
    const edit =
      i % 10 === 9 ? { type: 'smooth', shape: sphere(center, 9) } : i % 7 ? dig(center, 6) : build(center, 4);
    const { removed, added } = await world.edit(edit);
    mined += total(removed) - total(added);
  }
  expectWithin(mined, before - (await volume()), 0.02);
});

test('a large dig is split by material, also where whole cubes go at once', async () => {
  const world = await openLayers(select(add(y, 220.5), ORE, SOIL));
  const { removed } = await world.edit(dig(at(3, -200.5, 5), 100));
  const cap = (Math.PI * 80 * 80 * (300 - 80)) / 3;
  expectWithin(removed[ORE], cap, 0.005);
  expectWithin(removed[SOIL], ballVolume(100) - cap, 0.005);
});

test('a dig spares what is harder than its power, and takes what is as hard', async () => {
  const world = await openLayers(select(add(y, 4.5), ROCK, SOIL));
  const weak = { ...dig(ORIGIN, 10), power: 1 };
  const { removed } = await world.edit(weak);
  expect(Object.keys(removed)).toEqual([`${SOIL}`]);
  expectWithin(removed[SOIL], Math.PI * (100 * 4.5 - 4.5 ** 3 / 3), 0.03);
  for (const across of [0, 2.3, 5.5]) expect(groundAt(world, across, 1).y).toBeCloseTo(-4.5, 1);
  expectSound(await look(world, ORIGIN, 40), { atRim: (point) => Math.hypot(point.x, point.z) > 30 });

  const checksum = await world.checksum();
  expect((await world.edit(weak)).removed).toEqual({});
  const onRock = await world.editAlongRay(
    { origin: ORIGIN, direction: DOWN },
    { type: 'dig', radius: 3, reach: 9, power: 2.9 },
  );
  expect(onRock.removed).toEqual({});
  expect(groundAt(world, 0, 0).y).toBeCloseTo(-4.5, 1);
  await world.undo();
  expect(await world.checksum()).toBe(checksum);
  expect((await world.edit({ ...weak, power: 3 })).removed[ROCK]).toBeGreaterThan(700);
});

test('a built wall of ore stands when the soil around it is dug away, and soft ground digs as without power', async () => {
  const [world, plain] = await Promise.all([0, 1].map(() => openWorld(y, { terrain: terrains.flat() })));
  await world.edit({ ...dig(at(90, 0, 0), 1.5), power: 1 });
  await plain.edit(dig(at(90, 0, 0), 1.5));
  expect(groundAt(world, 90.3, 0)).toEqual(groundAt(plain, 90.3, 0));

  await world.edit(build(at(0.2, 3, 0.4), 3, ORE));
  const top = groundAt(world, 1, 1);
  const { removed } = await world.edit({ ...dig(at(0, 2, 0), 9), power: 4 });
  expect(Object.keys(removed).map(Number)).toEqual([ROCK, GRASS, SOIL]);
  expect(groundAt(world, 1, 1)).toEqual(top);
});
