import { field } from 'karst';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { FakeWorker } from '../support/fake-workers.js';
import { asteroid, at } from '../support/worlds.js';
import { FLAT, groundUnder, layer, looksOf, openScatter, openWorld, ROLLING, settle, step } from './support.js';

const UP = new Vector3(0, 1, 0);
const degrees = (a, b) => (new Vector3().copy(a).angleTo(new Vector3().copy(b)) * 180) / Math.PI;

/** Dense layers are placed on the LOD 0 mesh, and sparse ones by way of a coarse mesh. */
const KINDS = [
  { name: 'a dense layer', density: 0.6, distance: 40 },
  { name: 'a sparse layer', density: 0.02, distance: 200 },
];

/** Each check is a bound on the worst instance. */
function expectOnGround(world, instances, upAt, { slope = [0, 40], material = 1 } = {}) {
  expect(instances.length).toBeGreaterThan(150);
  const lift = 0.05 * world.voxelSize;
  const faults = instances.filter(({ foot }) => {
    const hit = groundUnder(world, foot, upAt(foot), lift);
    if (!hit || Math.abs(hit.distance - lift) > 0.005 * world.voxelSize) return true;
    const steepness = degrees(hit.normal, upAt(foot));
    return hit.material !== material || steepness < slope[0] - 0.1 || steepness > slope[1] + 0.1;
  });
  expect(faults).toEqual([]);
}

describe.each(KINDS)('$name', ({ density, distance }) => {
  test('stands on the ground, and keeps to its rules', async () => {
    const material = field.select(field.simplex2({ wavelength: distance / 2, salt: 3 }), 1, 3);
    const world = await openWorld({ density: ROLLING, material });
    const cover = field.mul(field.add(field.x, distance / 4), 100);
    const rules = { density, cover, materials: ['grass'], slope: [8, 30], height: [-5, 6], scale: [0.5, 2], lean: 10 };
    const instances = await settle(openScatter(world, [layer(distance, rules)]), at(0, 5, 0));

    expectOnGround(world, instances, () => UP, rules);
    const astray = instances.filter(({ foot }) => foot.y < -5 || foot.y > 6 || foot.x < -distance / 4);
    expect(astray).toEqual([]);
    const sizes = instances.map(({ size }) => size);
    expect([Math.min(...sizes), Math.max(...sizes)]).toEqual([expect.closeTo(0.55, 1), expect.closeTo(1.95, 1)]);
    expect(Math.max(...instances.map(({ up }) => degrees(up, UP)))).toBeCloseTo(9.6, 0);
  });

  test.each([1, 0.4])('has as many as its density and a cover of %d give', async (cover) => {
    const world = await openWorld({ density: FLAT });
    const instances = await settle(openScatter(world, [layer(distance, { density, cover })]), at(3, 0, -7));
    const radius = 0.75 * distance;
    const near = instances.filter(({ foot }) => foot.distanceTo(at(3, 0, -7)) < radius);
    const share = near.length / (Math.PI * radius ** 2 * density * cover);
    expect(Math.abs(share - 1)).toBeLessThan(cover === 1 ? 0.03 : 0.1);
    expect(new Set(instances.map(({ foot }) => foot.toArray().join())).size).toBe(instances.length);
    expect(Math.max(...instances.map(({ foot }) => foot.distanceTo(at(3, 0, -7))))).toBeLessThan(distance);
  });

  test('is the same by any path, with any workers, and at any distance', async () => {
    const rules = { density, cover: field.simplex3({ wavelength: 30, amplitude: 3 }), lean: 5, colors: [0xff, 0xff00] };
    const layers = [layer([distance / 3, distance], rules)];
    const eye = at(10, 5, 10);
    const world = await openWorld({ density: ROLLING });
    const direct = await settle(openScatter(world, layers), eye);
    expect(new Set(direct.map(({ batch }) => batch)).size).toBe(2);

    const wanderer = openScatter(
      await openWorld({ density: ROLLING }, { workers: 2, createWorker: () => new FakeWorker() }),
      layers,
    );
    await settle(wanderer, at(3 * distance, 0, 0));
    // Too fast for the workers, so that answers come for places that were left.
    for (let x = 3 * distance; x > 0; x -= distance / 8) {
      step(wanderer, at(x, 5, x / 2));
      await new Promise(setImmediate);
    }
    expect(looksOf(await settle(wanderer, eye))).toEqual(looksOf(direct));

    const wider = await settle(openScatter(world, [layer(1.4 * distance, rules)]), eye);
    const isNear = ({ foot }) => foot.distanceTo(eye) < 0.75 * distance;
    expect(looksOf(wider.filter(isNear), false)).toEqual(looksOf(direct.filter(isNear), false));
  });

  test('stands upright all around a planet', async () => {
    const [center, radius] = [at(40, -30, 20), 0.6 * distance];
    const world = await openWorld({ density: asteroid(radius, center) });
    const rules = { density: density / 2, height: [0.95 * radius, Infinity] };
    const instances = await settle(openScatter(world, [layer(distance, rules)], { center }), center);
    const upAt = (foot) => foot.clone().sub(center).normalize();
    expectOnGround(world, instances, upAt);
    expect(Math.max(...instances.map(({ foot, up }) => degrees(up, upAt(foot))))).toBeLessThan(0.1);
    expect(Math.min(...instances.map(({ foot }) => foot.distanceTo(center)))).toBeGreaterThan(0.95 * radius - 1e-4);
    expect(new Set(instances.map(({ up }) => [...up].map((part) => part > 0).join())).size).toBe(8);
  });

  test.each([
    { voxelSize: 1, x: 15_000_000 },
    { voxelSize: 0.3, x: -2_000_000 },
    { voxelSize: 2.5, x: 0 },
  ])('stands on voxels of $voxelSize m at x = $x', async ({ voxelSize, x }) => {
    const world = await openWorld({ density: ROLLING }, { voxelSize });
    const scatter = openScatter(world, [layer(distance / 2, { density })]);
    expectOnGround(world, await settle(scatter, at(x, 3, -x)), () => UP);
  });

  test('grows on floating rock and far beneath it, but not in a cave', async () => {
    const size = at(1000, 12, 1000);
    const slab = (y) => field.box({ center: at(0, y - 5.7, 0), size });
    // Floors at 0.3, 24.3 and 100.3, with 12 m and 64 m of air over the first two.
    const world = await openWorld({ density: field.min(FLAT, slab(24), slab(100)) });
    const floorsOf = async (rules) => {
      const layers = [layer(Math.max(distance / 2, 75), { density: density / 3, ...rules })];
      const instances = await settle(openScatter(world, layers), at(0, 50, 0));
      return [...new Set(instances.map(({ foot }) => Math.round(foot.y)))].sort((a, b) => a - b);
    };
    expect(await floorsOf({})).toEqual([24, 100]);
    expect(await floorsOf({ headroom: 8 })).toEqual([0, 24, 100]);
    expect(await floorsOf({ headroom: 0, slope: [170, 180] })).toEqual([12, 88]);
  });
});

test('the seed and the salt choose the places', async () => {
  const placesOf = async (seed, salt) => {
    const world = await openWorld({ density: FLAT }, { seed });
    return looksOf(await settle(openScatter(world, [layer(10, { density: 1, salt })]), at(0, 1, 0)));
  };
  const first = await placesOf(1, 0);
  expect(await placesOf(1, 0)).toEqual(first);
  for (const other of [await placesOf(1.5, 0), await placesOf(1, 1)]) {
    expect(other.filter((look) => first.includes(look))).toEqual([]);
  }
});

test('instances can lie on the slope, in the colour of the ground', async () => {
  const world = await openWorld({ density: ROLLING, materials: [{ name: 'red', color: 0xff0000 }] });
  const scatter = openScatter(world, [layer(15, { density: 0.5, align: 1, groundColor: true })]);
  const instances = await settle(scatter, at(0, 0, 0));
  expect(instances.length).toBeGreaterThan(50);
  for (const { foot, up, tint } of instances) {
    expect(degrees(up, groundUnder(world, foot, UP, 0.05).normal)).toBeLessThan(0.1);
    expect(tint).toEqual([1, 0, 0]);
  }
  await world.setMaterials([{ name: 'blue', color: 0x0000ff }]);
  expect((await settle(scatter, at(0, 0, 0))).map(({ tint }) => tint)).toEqual(instances.map(() => [0, 0, 1]));
});
