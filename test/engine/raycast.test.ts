import { field, terrains } from 'karst';
import { Ray, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { seededRandom } from '../support/meshes.js';
import { weld } from '../support/surface.js';
import { asteroid, at, build, DOWN, dig, groundAt, look, ORIGIN, openWorld } from '../support/worlds.js';

/** Tests every triangle that is drawn, with three.js. A ray that first meets a back face started inside. */
function bruteForce(chunks) {
  const { points, triangles } = weld(chunks);
  const corners = triangles.map((id) => new Vector3().copy(points[id]));
  const found = new Vector3();
  return (origin, direction) => {
    const ray = new Ray(origin, direction);
    const nearest = { distance: null, inside: false };
    for (let i = 0; i < corners.length; i += 3) {
      const [a, b, c] = [corners[i], corners[i + 1], corners[i + 2]];
      if (!ray.intersectTriangle(a, b, c, false, found)) continue;
      const distance = found.distanceTo(origin);
      if (nearest.distance !== null && distance >= nearest.distance) continue;
      Object.assign(nearest, { distance, inside: !ray.intersectTriangle(a, b, c, true, found) });
    }
    return nearest.inside ? 0 : nearest.distance;
  };
}

test.each([1, 0.3])('rays land on the triangles that are drawn, with voxels of %d m', async (voxelSize) => {
  const world = await openWorld(asteroid(18 * voxelSize), { voxelSize });
  const random = seededRandom(4);
  const point = (reach) =>
    new Vector3(random() - 0.5, random() - 0.5, random() - 0.5).multiplyScalar(2 * reach * voxelSize);
  const outcomes = { miss: 0, inside: 0, hit: 0 };
  for (let round = 0; round < 3; round++) {
    const expectedFor = bruteForce(await look(world, ORIGIN, 50 * voxelSize));
    for (let i = 0; i < 250; i++) {
      const origin = point(32);
      const direction = point(22).sub(origin);
      const expected = expectedFor(origin, direction.clone().normalize());
      const hit = world.raycast({ origin, direction });
      outcomes[expected === null ? 'miss' : expected === 0 ? 'inside' : 'hit']++;
      if (expected === null) expect(hit).toBeNull();
      else expect(hit.distance).toBeCloseTo(expected, 6);
    }
    // What the rays have learnt must not outlive an edit.
    for (let i = 0; i < 12; i++) await world.edit((i % 2 ? dig : build)(point(20), 5 * voxelSize));
  }
  expect(Math.min(...Object.values(outcomes))).toBeGreaterThan(30);
});

test('rays along edges and through corners of cells do not slip through', async () => {
  const world = await openWorld(field.box({ center: ORIGIN, size: at(32, 32, 32) }));
  const steps = [-1, 0, 1];
  for (const direction of steps.flatMap((x) => steps.flatMap((y) => steps.map((z) => at(x, y, z))))) {
    const axes = Math.abs(direction.x) + Math.abs(direction.y) + Math.abs(direction.z);
    if (axes === 0) continue;
    const { point } = world.raycast({ origin: at(-64 * direction.x, -64 * direction.y, -64 * direction.z), direction });
    // Marching Cubes cuts a box's edges and corners by up to a cell.
    expect(Math.abs(Math.max(...Object.values(point).map(Math.abs)) - 15.5)).toBeLessThan(0.5);
  }
});

test('a hit has its normal and material, within maxDistance', async () => {
  const world = await openWorld(0, { terrain: { density: field.sphere({ center: ORIGIN, radius: 50 }), material: 3 } });
  const ray = { origin: at(600, 800, 0), direction: at(-3e-200, -4e-200, 0) };
  const { point, normal, distance, material } = world.raycast(ray);
  expect(distance).toBeCloseTo(950, 1);
  for (const [axis, share] of Object.entries(at(0.6, 0.8, 0))) {
    expect(point[axis]).toBeCloseTo(50 * share, 1);
    expect(normal[axis]).toBeCloseTo(share, 2);
  }
  expect(material).toBe(3);
  expect(world.raycast(ray, { maxDistance: 949.9 })).toBeNull();
  expect(world.raycast({ ...ray, origin: at(660, 880, 0) })).toBeNull();
});

test('a ray from a hit leaves freely, and one from just under it starts inside', async () => {
  const world = await openWorld(field.sub(field.y, field.simplex2({ wavelength: 30, amplitude: 3 })));
  const up = at(0, 1, 0);
  for (let i = 0; i < 100; i++) {
    const point = groundAt(world, i * 0.37, i * 0.61);
    expect(world.raycast({ origin: point, direction: up })).toBeNull();
    expect(world.raycast({ origin: point, direction: DOWN }).distance).toBeLessThan(1e-9);
    const origin = { ...point, y: point.y - 0.001 };
    for (const direction of [up, DOWN])
      expect(world.raycast({ origin, direction }, { maxDistance: 0 }).distance).toBe(0);
  }
});

test('a ray that runs along a wall knows which side of it it is on', async () => {
  const world = await openWorld(field.sub(field.x, 0.5));
  for (const direction of [DOWN, at(0, 1, 1)]) {
    expect(world.raycast({ origin: at(0.4, 3.3, 2.2), direction }).distance).toBe(0);
    expect(world.raycast({ origin: at(0.5, 3.3, 2.2), direction })).toBeNull();
    expect(world.raycast({ origin: at(0.6, 3.3, 2.2), direction })).toBeNull();
  }
  expect([0.4, 0.6].map((x) => world.overlaps({ type: 'sphere', center: at(x, 3, 2), radius: 0.01 }))).toEqual([
    true,
    false,
  ]);
});

test('empty space is skipped by bounds, not sampled', async () => {
  const world = await openWorld(0, { terrain: terrains.alpine() });
  const { kernel } = world.engine.surface;
  const findSigns = kernel.findSigns.bind(kernel);
  let bricks = 0;
  kernel.findSigns = (...box) => {
    bricks++;
    return findSigns(...box);
  };
  expect(world.raycast({ origin: at(5, 1e6, 5), direction: DOWN }, { maxDistance: 1.01e6 }).point.y).toBeLessThan(1000);
  expect(bricks).toBeGreaterThan(0);
  expect(bricks).toBeLessThan(40);
});
