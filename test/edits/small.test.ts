// Edits that are thinner, smaller or weaker than the samples can hold.
import { field } from 'karst';
import { loadModel, voxelize } from 'karst/voxelize';
import { Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { cuboid, expectWithin, total } from '../support/edits.js';
import { seededRandom } from '../support/meshes.js';
import { expectSound, volumeOf } from '../support/surface.js';
import { boxOfVoxels, voxFile } from '../support/vox.js';
import { at, DOWN, groundAt, look, ORIGIN, openWorld, sphere } from '../support/worlds.js';

const AIR = 1;
const turn = (axis, angle) => new Quaternion().setFromAxisAngle(new Vector3(...axis).normalize(), angle);
const TURNS = [turn([0, 1, 0], 0.02), turn([0, 1, 0], 0.5), turn([0, 1, 0], Math.PI / 4), turn([1, 2, 3], 2)];

/** Of rays through a wall whose normal is its own z, the share that passes. */
function shareOfHoles(world, center, rotation, reach) {
  const direction = new Vector3(0, 0, 1).applyQuaternion(rotation);
  const rays = Array.from({ length: 400 }, (_, i) => {
    const [u, v] = [i % 20, Math.floor(i / 20)].map((step) => (step / 9.5 - 1) * reach);
    return { origin: new Vector3(u, v, -4).applyQuaternion(rotation).add(center), direction };
  });
  return rays.filter((ray) => !world.raycast(ray, { maxDistance: 8 })).length / rays.length;
}

test.each([
  ...[
    [0.9, 40.5],
    [0.9, 40.4],
    [0.2, 40.3],
    [0.5, 40],
    [1, 40.4],
  ].map(([thickness, z]) => [thickness, z, new Quaternion()]),
  ...TURNS.map((rotation) => [0.5, 40.2, rotation]),
])('a wall %d thick at z = %d is whole, and yields what was built (%#)', async (thickness, z, rotation) => {
  const world = await openWorld(AIR);
  const center = at(0.3, 0.2, z);
  const { added } = await world.edit({ type: 'build', shape: cuboid(center, at(30, 30, thickness), rotation) });
  expect(shareOfHoles(world, center, rotation, 13)).toBe(0);
  const chunks = await look(world, center, 40);
  expectSound(chunks);
  // A wall that slowly crosses the layers of samples is drawn thinner where it lies between two.
  expectWithin(added[0], rotation === TURNS[0] ? 900 : volumeOf(chunks), 0.1);
  const drawn = volumeOf(chunks) / 900;
  expect(drawn).toBeGreaterThan(0.9 * thickness);
  expect(drawn).toBeLessThan(z === 40 ? thickness : Math.sqrt(3));
});

test('a thin rod is one piece, and a thin cut goes right through', async () => {
  const random = seededRandom(1);
  for (let i = 0; i < 6; i++) {
    const world = await openWorld(field.y);
    const to = at(i ? 12 * random() : 0.5, 14, i ? 12 * random() : 0.5);
    await world.edit({ type: 'build', shape: { type: 'capsule', from: at(0.5, -1, 0.5), to, radius: 0.2 } });
    const cut = cuboid(at(0, 2.5, 0), at(14, 0.1, 14), turn([1, 0, 1], 0.05 * i));
    const { detached } = await world.edit({ type: 'dig', shape: cut, detach: true });
    expect(detached).toHaveLength(1);
    expect(detached[0].position.y + detached[0].model.bounds.max.y).toBeGreaterThan(13);
  }
});

test('the thin parts of a model are whole, however it is shrunk or turned', async () => {
  const sheet = await voxelize(
    { positions: Float32Array.of(-8, -8, 0, 8, -8, 0, 8, 8, 0, -8, 8, 0), indices: Uint32Array.of(0, 1, 2, 0, 2, 3) },
    { resolution: 64 },
  );
  const slab = await loadModel(voxFile(boxOfVoxels([16, 16, 1], () => 1)), { up: 'y' });
  for (const model of [sheet, slab]) {
    for (const rotation of [new Quaternion(), ...TURNS]) {
      const world = await openWorld(AIR);
      const position = at(0.2, 0.1, 0.5);
      await world.edit({ type: 'build', shape: { type: 'model', model, position, rotation } });
      const center = new Vector3()
        .copy(model.bounds.min)
        .add(model.bounds.max)
        .divideScalar(2)
        .applyQuaternion(rotation)
        .add(position);
      expect(shareOfHoles(world, center, rotation, 6)).toBe(0);
    }
  }
});

test.each([0.1, 0.3, 0.5, 0.7])('every pick of radius %d makes progress', async (radius) => {
  const random = seededRandom(7);
  const world = await openWorld(field.y);
  for (let spot = 0; spot < 8; spot++) {
    const [x, z] = spot < 4 ? [(spot & 1) / 2, (spot >> 1) / 2] : [random(), random()];
    const ray = { origin: at(x + 60 * spot, 25, z), direction: spot < 6 ? DOWN : at(random(), -1, random()) };
    const type = spot % 3 === 2 ? 'build' : 'dig';
    for (let pick = 0; pick < 20; pick++) {
      const before = world.raycast(ray).distance;
      const { removed, added } = await world.editAlongRay(ray, { type, radius, reach: 99 });
      const advance = (world.raycast(ray).distance - before) * (type === 'dig' ? 1 : -1);
      expect([advance > radius / 10, advance < 2]).toEqual([true, true]);
      expect(total(type === 'dig' ? removed : added)).toBeGreaterThan(0);
    }
  }
});

test('a small dab of paint shows where it hit', async () => {
  const world = await openWorld(field.y);
  for (const across of [0, 10.5, 20.3]) {
    const ray = { origin: at(across, 5, across), direction: DOWN };
    await world.editAlongRay(ray, { type: 'paint', material: 2, radius: 0.2, reach: 9 });
    expect(world.raycast(ray).material).toBe(2);
  }
});

test.each([{ type: 'smooth' }, { type: 'flatten', point: at(0, 1, 0), normal: at(0, 1, 0) }])(
  'many weak $type edits do about the same as a few strong ones',
  async (action) => {
    const density = field.min(field.y, field.box({ center: ORIGIN, size: at(3, 7, 3) }));
    const drops = [];
    for (const [count, strength] of [
      [10, 0.1],
      [500, 0.002],
    ]) {
      const world = await openWorld(density);
      const heights = () => [0, 0.7, 1.2].map((across) => groundAt(world, across, 0).y);
      const before = heights();
      await world.edit(new Array(count).fill({ ...action, shape: sphere(at(0, 2, 0), 3.5), strength }));
      drops.push(heights().map((height, i) => before[i] - height));
    }
    for (const [i, drop] of drops[0].entries()) {
      expect(drop).toBeGreaterThan(0.1);
      expectWithin(drops[1][i], drop, 0.1);
    }
  },
);

test("a model's sharp edges are not taken for thin parts", async () => {
  const positions = Float32Array.of(-1, 0, -1, 1, 0, -1, 0, 0, 2, -1, 1, -1, 1, 1, -1, 0, 1, 2);
  const indices = Uint32Array.of(0, 1, 2, 3, 5, 4, 0, 3, 4, 0, 4, 1, 1, 4, 5, 1, 5, 2, 2, 5, 3, 2, 3, 0);
  const model = await voxelize({ positions, indices }, { resolution: 32 });
  const world = await openWorld(AIR);
  await world.edit({ type: 'build', shape: { type: 'model', model, position: ORIGIN, scale: 8 } });
  const heights = (await look(world, ORIGIN, 32)).flatMap(({ origin, positions }) =>
    Array.from(
      positions.filter((_, i) => i % 3 === 1),
      (y) => origin.y + y,
    ),
  );
  expect(Math.max(...heights)).toBeCloseTo(8, 1);
});
