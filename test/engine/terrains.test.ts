import { describe, expect, test } from 'vitest';
import { beyond, expectSound, verticesOf, volumeOf } from '../support/surface.js';
import { COMPASS, spiral, survey } from '../support/survey.js';
import { at, look } from '../support/worlds.js';

const SEEDS = [0, 1, 2];

/** The first of `items` that `accept` takes, among at most `limit`. */
function find(items, accept, limit = Infinity) {
  for (const item of items) {
    if (accept(item)) return item;
    if (--limit === 0) break;
  }
  return undefined;
}

/** The height and the material of the topmost ground, all over the map. */
const topsOf = ({ groundBelow, materialAt }, count, reach) =>
  Array.from(spiral(count, reach), ([u, v]) => {
    const height = groundBelow(u, v);
    return { u, v, height, material: materialAt(u, v, height) };
  });

const heightsOf = (tops, name) => tops.filter(({ material }) => material === name).map(({ height }) => height);

describe.each([
  { name: 'alpine', reach: 2500, caveHeights: [30, 106], dry: -Infinity },
  { name: 'canyon', reach: 1200, caveHeights: [-6, 30], dry: -Infinity },
  { name: 'islands', reach: 1500, caveHeights: [-2, 44], dry: 0.5 },
  { name: 'planet', reach: 1400, caveHeights: [-2, 40], dry: 0.5 },
])('$name', ({ name, reach, caveHeights, dry }) => {
  test.each(SEEDS)('seed %d has a hall that can be walked out of, and ore under the ground', async (seed) => {
    const { isUnderSky, walk, roomAt, materialAt, isSolid } = await survey(name, seed);
    const leadsOut = ([u, v]) => {
      const room = roomAt(u, v, caveHeights);
      if (!room || room.roof - room.floor < 12) return false;
      // Only the halls near open air are tried, as a whole system takes long to walk.
      if (!COMPASS.some(([du, dv]) => isUnderSky(u + 70 * du, v + 70 * dv, room.floor + 2))) return false;
      const exit = (to) => to.metres % 8 === 0 && isUnderSky(to.u, to.v, to.height);
      return find(walk(u, v, room.floor), exit, 1200)?.metres >= 32;
    };
    expect(find(spiral(12_000, reach), leadsOut)).toBeDefined();

    const buried = [...spiral(800, 400)].filter(([u, v]) => isSolid(u, v, -70));
    const ore = buried.filter(([u, v]) => materialAt(u, v, -70) === 'ore').length / buried.length;
    expect(ore).toBeGreaterThan(0.005);
    expect(ore).toBeLessThan(0.08);
  });

  test.each([...SEEDS, 3, 4])('seed %d has open, dry and level ground near the origin', async (seed) => {
    const { groundBelow } = await survey(name, seed);
    const isOpen = ([u, v]) => {
      const height = groundBelow(u, v);
      const isLevel = ([du, dv]) => Math.abs(groundBelow(u + 8 * du, v + 8 * dv) - height) < 2.5;
      return height > dry && COMPASS.every(isLevel);
    };
    expect(find(spiral(150, { alpine: 1500, planet: 60 }[name] ?? 700), isOpen)).toBeDefined();
  });

  test('its density is roughly a distance, and its mesh is closed', async () => {
    const land = await survey(name, 1);
    const tops = topsOf(land, 300, reach);
    const gradients = tops.map(({ u, v, height }) => {
      const across = (du, dv, dh) =>
        land.density(u + du, v + dv, height + dh) - land.density(u - du, v - dv, height - dh);
      return Math.hypot(across(0.5, 0, 0), across(0, 0.5, 0), across(0, 0, 0.5));
    });
    expect(gradients.filter((gradient) => gradient > 0.4 && gradient < 3).length).toBeGreaterThan(290);

    const eye = land.place(0, 0, tops[0].height);
    expectSound(await look(land.world, eye, 400, 16), { atRim: beyond(eye, 400) });
  });
});

test.each(SEEDS)('alpine seed %d has meadows, scree and bare rock under snowy peaks', async (seed) => {
  const tops = topsOf(await survey('alpine', seed), 500, 5000);
  for (const name of ['grass', 'scree', 'rock', 'snow']) expect(heightsOf(tops, name).length, name).toBeGreaterThan(3);
  expect(Math.min(...heightsOf(tops, 'grass'))).toBeLessThan(10);
  expect(Math.min(...heightsOf(tops, 'snow'))).toBeGreaterThan(300);
  expect(Math.max(...heightsOf(tops, 'snow'))).toBeGreaterThan(700);
});

test.each(SEEDS)('canyon seed %d has strata over a sandy floor, and an arch to walk under', async (seed) => {
  const land = await survey('canyon', seed);
  const tops = topsOf(land, 500, 3000);
  expect(Math.max(...heightsOf(tops, 'sand'))).toBeLessThan(6);
  expect(Math.min(...heightsOf(tops, 'limestone'))).toBeGreaterThan(170);
  for (const name of ['sand', 'red sandstone', 'shale', 'sandstone', 'limestone']) {
    expect(heightsOf(tops, name).length, name).toBeGreaterThan(3);
  }

  const isArch = ([u, v]) => {
    if (land.isSolid(u, v, 10) || land.isSolid(u, v, 18)) return false;
    const room = land.roomAt(u, v, [-6, 56]);
    if (!room || room.floor > 5) return false;
    const opens = ([du, dv]) => land.groundBelow(u + 20 * du, v + 20 * dv) < 6;
    const hasLeg = ([du, dv]) => [12, 18, 24, 30, 36, 42].some((out) => land.isSolid(u + out * du, v + out * dv, 10));
    const [east, south, west, north] = COMPASS;
    const spans = (way, legs) => way.every(opens) && legs.every(hasLeg);
    return spans([east, west], [north, south]) || spans([north, south], [east, west]);
  };
  expect(find(spiral(12_000, 2000), isArch)).toBeDefined();
});

test.each(SEEDS)('islands seed %d has sea, beaches, towers and a floating rock', async (seed) => {
  const land = await survey('islands', seed);
  const tops = topsOf(land, 900, 3000);
  const sand = heightsOf(tops, 'sand');
  expect(sand.filter((height) => height < -10).length).toBeGreaterThan(60);
  expect(sand.filter((height) => height > 0).length).toBeGreaterThan(40);
  expect(Math.max(...sand)).toBeLessThan(5);
  expect(tops.some(({ u, v, height }) => height > 100 && land.isSolid(u, v, 40))).toBe(true);

  const isFloating = ({ u, v, height, material }) => {
    if (height < 170 || material !== 'grass' || land.isSolid(u, v, 40)) return false;
    // A closed can of air around it, 240 m wide: nothing holds it up.
    const wall = Array.from({ length: 2000 }, (_, i) => [120 * Math.cos(i), 120 * Math.sin(i), 50 + i * 0.14]);
    const base = Array.from(spiral(1000, 120), ([du, dv]) => [du, dv, 50]);
    return [...wall, ...base].every(([du, dv, up]) => !land.isSolid(u + du, v + dv, up));
  };
  const rock = find(topsOf(land, 1500, 4000), isFloating);
  expect(rock).toBeDefined();
  let underside = 50;
  while (!land.isSolid(rock.u, rock.v, underside)) underside++;
  expect(land.materialAt(rock.u, rock.v, underside)).toMatch(/rock/);
});

test.each(SEEDS)('planet seed %d is closed and round, with seas, beaches, grass and snow', async (seed) => {
  const land = await survey('planet', seed);
  const chunks = await look(land.world, at(0, 1500, 0), 3000, 48);
  expectSound(chunks);
  expect(Math.cbrt(volumeOf(chunks) / ((4 / 3) * Math.PI)) / 500).toBeCloseTo(1, 1);
  const radii = verticesOf(chunks).map(({ x, y, z }) => Math.hypot(x, y, z));
  expect(radii.filter((radius) => radius < 465 || radius > 630)).toEqual([]);
  const sea = radii.filter((radius) => radius < 500).length / radii.length;
  expect(sea).toBeGreaterThan(0.2);
  expect(sea).toBeLessThan(0.7);

  const tops = topsOf(land, 400, 1500);
  expect(heightsOf(tops, 'sand').filter((height) => height > 0).length).toBeGreaterThan(10);
  for (const name of ['grass', 'snow']) expect(heightsOf(tops, name).length, name).toBeGreaterThan(5);
});
