// No cycle of edits gains any material, or turns one into another.
import { createWorld, field } from 'karst';
import { expect, test } from 'vitest';
import { ballVolume, cuboid, expectWithin, randomEdit, total } from '../support/edits.js';
import { seededRandom } from '../support/meshes.js';
import { volumeOf } from '../support/surface.js';
import { at, build, dig, groundAt, look, ORIGIN, openWorld, sphere } from '../support/worlds.js';

const { add, select, x, y } = field;
const [ROCK, GRASS, SOIL, ORE] = [0, 1, 3, 4];
const openGround = (material, density = y) => openWorld(density, { terrain: { density, material } });

/** What a player holds after these results, by material. */
function gained(results) {
  const sums = new Array(5).fill(0);
  for (const { removed, added } of results) {
    for (const material of sums.keys()) sums[material] += (removed[material] ?? 0) - (added[material] ?? 0);
  }
  return sums;
}

function expectSameGains(results, others) {
  const expected = gained(others);
  for (const [material, volume] of gained(results).entries())
    expect(volume, `${material}`).toBeCloseTo(expected[material], 6);
}

test.each([at(0, -20, 0), at(0.5, -20.5, 0.5), at(0.3, -20.1, 0.7)])(
  'soil that fills a hole in ore comes out as soil (%o)',
  async (center) => {
    const world = await openGround(ORE);
    await world.edit(dig(center, 3));
    for (let cycle = 0; cycle < 5; cycle++) {
      const [built, dug] = [await world.edit(build(center, 3, SOIL)), await world.edit(dig(center, 3))];
      expectWithin(built.added[SOIL], ballVolume(3), 0.03);
      expect([built.removed, dug.removed, dug.added]).toEqual([{}, built.added, {}]);
    }
  },
);

test('a coat thinner than a voxel is mined as what it is, also after a save, an undo and a redo', async () => {
  const world = await openGround(ORE, add(y, 0.9));
  const { added } = await world.edit({ type: 'build', shape: cuboid(at(0, -2.3, 0), at(10, 4, 10)), material: SOIL });
  expectWithin(added[SOIL], 0.6 * 100, 0.1);
  const all = dig(ORIGIN, 14);
  const untouched = await (await openGround(ORE, add(y, 0.9))).edit(all);
  const reopened = await createWorld({ snapshot: await world.save(), workers: 0 });
  const expected = { [SOIL]: added[SOIL], [ORE]: untouched.removed[ORE] };
  expect((await reopened.edit(all)).removed).toEqual(expected);
  await reopened.dispose();

  const replica = await openGround(ORE, add(y, 0.9));
  await world.undo();
  await replica.edit((await world.redo()).edits);
  for (const each of [world, replica]) expect((await each.edit(all)).removed).toEqual(expected);
});

test.each([1, 2, 3])(
  'whatever is done first, mining everything ends with the same of each material (seed %d)',
  async (seed) => {
    const layers = select(add(y, 3.2), select(add(x, -1.7), ORE, ROCK), select(add(y, 1.4), SOIL, GRASS));
    const hills = add(y, field.simplex3({ wavelength: 17, amplitude: 3 }));
    const [world, untouched] = [await openGround(layers, hills), await openGround(layers, hills)];
    const [random, results] = [seededRandom(seed), []];
    while (results.length < 40) {
      const edit = randomEdit(random, 5);
      if (edit.type === 'paint') continue;
      const result = await world.edit({ ...edit, ...(random() < 0.2 && { power: 1 }) });
      if (edit.type === 'dig') expect(result.added).toEqual({});
      if (edit.type === 'build')
        expect([result.removed, total(result.added)]).toEqual([{}, result.added[edit.material ?? 0] ?? 0]);
      results.push(result);
    }
    const all = dig(ORIGIN, 26);
    expectSameGains([...results, await world.edit(all)], [await untouched.edit(all)]);
  },
);

test('the checksum does not depend on what the cubes at the surface hold', async () => {
  const coat = (material) => ({ type: 'build', shape: cuboid(at(16, -2.3, 16), at(10, 4, 10)), material });
  const cover = { type: 'build', shape: cuboid(at(16, 0, 16), at(72, 72, 72)), material: ORE };
  const worlds = [await openGround(ORE, add(y, 0.9)), await openGround(ORE, add(y, 0.9))];
  await worlds[0].edit([coat(SOIL), cover]);
  await worlds[1].edit([coat(ORE), cover]);
  expect(await worlds[0].checksum()).toBe(await worlds[1].checksum());
  const [coated, plain] = await Promise.all(worlds.map((world) => world.edit(dig(at(16, 0, 16), 10))));
  expect([coated.removed[SOIL] > 50, plain.removed[SOIL]]).toEqual([true, undefined]);
});

test('a coat that is cut loose with its ore does not turn to ore', async () => {
  const center = at(0.5, 12.5, 0.5);
  const stem = field.box({ center: at(0.5, 4, 0.5), size: at(2, 10, 2) });
  const world = await openGround(ORE, field.min(y, field.min(stem, field.sphere({ center, radius: 4.6 }))));
  const coat = (await world.edit(build(center, 4.85, SOIL))).added[SOIL];
  const [piece] = (await world.edit({ ...dig(at(0.5, 3, 0.5), 2.5), detach: true })).detached;
  const { added } = await world.edit({ type: 'build', shape: { type: 'model', ...piece } });
  expect(coat).toBeGreaterThan(50);
  expect(Math.abs(added[SOIL] - coat)).toBeLessThan(1);
});

test.each([2, 3, 5])('ore of radius %d that a dig spares keeps its volume, drawn and mined', async (radius) => {
  const center = at(0.3, -30.2, 0.4);
  const open = () => openGround(select(field.sphere({ center, radius }), ORE, SOIL));
  const [world, plain] = [await open(), await open()];
  const whole = (await plain.edit(dig(center, radius + 5))).removed;
  const spared = await world.edit({ ...dig(center, radius + 5), power: 1 });
  expect(spared.removed).toEqual({ [SOIL]: whole[SOIL] });

  const drawn = async (each) => volumeOf((await look(each, center, 14)).filter(({ origin }) => origin.y < -16));
  expectWithin((await drawn(world)) - (await drawn(plain)), whole[ORE], 0.05);
  expect((await world.edit(dig(center, radius + 5))).removed).toEqual({ [ORE]: whole[ORE] });
});

test('power holds for every brush', async () => {
  const materials = [Infinity, 1].map((hardness, i) => ({ name: `${i}`, color: 0, hardness }));
  const density = field.min(
    y,
    field.min(field.sphere({ center: at(-5, 0, 0), radius: 3 }), field.sphere({ center: at(5, 0, 0), radius: 3 })),
  );
  const shape = sphere(ORIGIN, 12);
  for (const edit of [
    { type: 'flatten', shape, point: at(0, -2, 0), normal: at(0, 1, 0) },
    { type: 'smooth', shape },
    { type: 'smooth', shape, strength: 0.5 },
  ]) {
    const world = await openWorld(density, { terrain: { density, material: select(x, 0, 1), materials } });
    const [hard, soft] = [-5, 5].map((across) => groundAt(world, across, 0).y);
    const { removed, added } = await world.edit({ ...edit, power: 1 });
    expect(added[0]).toBeUndefined();
    expect(Object.keys(removed)).toEqual(['1']);
    expect(groundAt(world, -5, 0).y).toBe(hard);
    expect(groundAt(world, 5, 0).y).toBeLessThan(soft - 0.1);

    await world.edit({ type: 'paint', shape: sphere(ORIGIN, 40), material: 1, power: 1 });
    expect(world.materialAt(at(-5, -8, 0))).toBe(0);
    await world.edit({ type: 'paint', shape: sphere(ORIGIN, 40), material: 0, power: 1 });
    expect(world.materialAt(at(5, -8, 0))).toBe(0);
  }
});
