import { deepStrictEqual } from 'node:assert';
import { decodeModel, field } from 'karst';
import { loadModel } from 'karst/voxelize';
import { BufferAttribute, BufferGeometry, Mesh, Quaternion, Raycaster, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { raycastShape } from '../../src/features/destruction/geometry/raycast.js';
import { ballVolume, cuboid, expectWithin } from '../support/edits.js';
import { seededRandom } from '../support/meshes.js';
import { volumeOf } from '../support/surface.js';
import { boxOfVoxels, voxFile } from '../support/vox.js';
import { at, build, ORIGIN } from '../support/worlds.js';
import {
  asChunks,
  ball,
  distanceToHulls,
  expectClosed,
  makingsOf,
  modelFrom,
  openCutter,
  placed,
  pointsOf,
  ROCK,
  randomRotation,
  ring,
  SOIL,
  slab,
} from './support.js';

describe('mass', () => {
  test('a scaled ball of two materials has its analytic volumes and centre', async () => {
    const { cutter } = await openCutter();
    const material = (x) => (x < -0.19 ? SOIL : ROCK);
    const model = modelFrom((x, y, z) => ball(10)(x + 0.19, y, z), [11, 10, 10], { voxelSize: 0.1, material });
    const shape = await cutter.prepare(model, { scale: 3 });
    expectClosed(shape);
    expectWithin(volumeOf(asChunks(shape)), ballVolume(3), 0.01);
    expectWithin(shape.volumes[ROCK], ballVolume(3) / 2, 0.01);
    expectWithin(shape.mass, 2000 * ballVolume(3), 0.01);
    expect(shape.center.x).toBeCloseTo(-0.057 + ((3 / 8) * 3) / 2, 2);
    expectWithin(shape.moments.x, 0.4 * shape.mass * 9, 0.02);
  });

  test('a turned box has its analytic moments, about its own axes', async () => {
    const { cutter } = await openCutter();
    const rotation = randomRotation(seededRandom(3));
    const back = new Quaternion().copy(rotation).invert();
    const sides = [24, 14, 8];
    const distance = (x, y, z) => slab(...sides)(...new Vector3(x, y, z).applyQuaternion(back));
    const shape = await cutter.prepare(modelFrom(distance, [15, 15, 15]), { material: ROCK });
    const found = [0, 1, 2].map((i) => {
      const axis = new Vector3().setComponent(i, 1).applyQuaternion(shape.axes).applyQuaternion(back).toArray();
      const along = axis.findIndex((part) => Math.abs(part) > 0.9995);
      const across = sides.reduce((sum, side, j) => (j === along ? sum : sum + side * side), 0);
      expectWithin(shape.moments['xyz'[i]], (3000 * 24 * 14 * 8 * across) / 12, 0.03);
      return along;
    });
    expect(found.sort()).toEqual([0, 1, 2]);
    expect(shape.hulls).toHaveLength(1);
  });
});

describe('mesh', () => {
  test('a prop keeps its colours, takes a material, and is the same when read back', async () => {
    const { cutter } = await openCutter();
    const color = (x) => (x < 0 ? 0xff0000 : 0x0000ff);
    const shape = await cutter.prepare(modelFrom(ball(6), [6, 6, 6], { color }), { material: ROCK });
    const sides = pointsOf(shape)
      .filter(({ x }) => Math.abs(x) > 1)
      .map(({ x, index }) => [Math.sign(x), ...shape.mesh.colors.subarray(4 * index, 4 * index + 3)].join());
    expect(new Set(sides)).toEqual(new Set(['-1,255,0,0', '1,0,0,255']));
    expect(new Set(shape.mesh.materials)).toEqual(new Set([ROCK]));
    expect(new Set(shape.mesh.shading.filter((_, i) => i % 4 === 3))).toEqual(new Set([254]));
    deepStrictEqual(await cutter.prepare(decodeModel(shape.bytes)), shape);
    expect(await cutter.prepare(modelFrom(() => 2, [1, 1, 1]))).toBeNull();
  });

  test('a model of cubes keeps its flat faces and nearly its edges', async () => {
    const { cutter } = await openCutter();
    const brick = await loadModel(voxFile(boxOfVoxels([6, 4, 5], (x, y, z) => 1 + ((x + y + z) % 7))), { up: 'y' });
    const shape = await cutter.prepare(brick, { scale: 4 / brick.voxelSize });
    expectClosed(shape);
    expectWithin(volumeOf(asChunks(shape)), 24 * 16 * 20, 0.01);
    expect(shape.bounds.max.x - shape.bounds.min.x).toBeCloseTo(24, 1);
    expect(shape.bounds.min.y).toBeCloseTo((brick.bounds.min.y * 4) / brick.voxelSize, 1);
    expect(new Set(new Uint32Array(shape.mesh.colors.buffer)).size).toBe(7);
  });

  test('a detached piece is shaded as its ground was', async () => {
    const { world, cutter } = await openCutter({ density: field.sphere({ center: ORIGIN, radius: 12 }) });
    await world.edit(build(at(0, 12, 0), 3, ROCK));
    const cut = { type: 'dig', shape: cuboid(at(0, 3.3, 0), at(30, 2, 30)), detach: true };
    const [{ model, position }] = (await world.edit(cut)).detached;
    const shape = await cutter.prepare(model);
    const makings = (low, high) => makingsOf(shape, ({ y }) => y + position.y > low && y + position.y < high);
    expect([makings(0, 4.5), makings(7, 9), makings(13.5, 20)]).toEqual([[255], [0], [254]]);
  });
});

describe('hulls', () => {
  const bowl = (x, y, z) => Math.max(Math.abs(Math.hypot(x, y, z) - 12) - 1.5, y);
  const arch = (x, y, z) => Math.max(ring(45, 5)(x, y, z), -y);
  const table = (x, y, z) =>
    Math.min(slab(30, 3, 20)(x, y - 8, z), slab(3, 16, 3)(Math.abs(x) - 12, y, Math.abs(z) - 7));
  const washer = (x, y, z) => Math.max(Math.abs(Math.hypot(x, y) - 10) - 5, Math.abs(z - 0.43) - 0.3);

  test.each([
    ['ring', ring(9, 2.5), [12, 12, 3]],
    ['bowl', bowl, [14, 14, 14]],
    ['arch', arch, [50, 50, 5]],
    ['table', table, [15, 10, 10]],
    ['washer', washer, [15, 15, 1]],
  ])('leave the air in and around a %s free, and cover its mesh', async (_, distance, reach) => {
    const { cutter } = await openCutter();
    const shape = await cutter.prepare(modelFrom(distance, reach));
    const toHulls = distanceToHulls(shape);
    const random = seededRandom(1);
    const air = Array.from({ length: 1500 }, () => reach.map((each) => (2 * random() - 1) * each))
      .filter((point) => distance(...point) > 0.8)
      .map((point) => at(...point));
    const surface = pointsOf(shape).filter((_, i) => i % 7 === 0);
    const justOutside = surface.map(({ x, y, z, normal }) => at(x + normal[0], y + normal[1], z + normal[2]));
    expect(air.filter((point) => toHulls(point) < 0)).toEqual([]);
    expect(justOutside.filter((point) => toHulls(point) < 0)).toEqual([]);
    expect(Math.max(...surface.map(toHulls))).toBeLessThan(0.75);
    expect(shape.hulls.length).toBeLessThanOrEqual(64);
    expect(Math.max(...shape.hulls.map(({ length }) => length / 3))).toBeLessThanOrEqual(32);
  });

  test.each([
    ['one sample', (x, y, z) => ball(0.001)(x - 0.31, y - 0.17, z - 0.43)],
    ['a wire', (x, y, z) => slab(16, 0.002, 0.002)(x, y - 0.17, z - 0.43)],
    ['a film', (x, y, z) => slab(16, 0.002, 16)(x, y - 0.17, z)],
  ])('have room inside for %s', async (_, distance) => {
    const { cutter } = await openCutter();
    const shape = await cutter.prepare(modelFrom(distance, [8, 1, 8]));
    expect(distanceToHulls(shape)(shape.center)).toBeLessThan(-0.05);
    expect(Math.min(shape.mass, ...Object.values(shape.moments))).toBeGreaterThan(0);
  });
});

test('rays agree with three.js on the same mesh, and start inside at distance 0', async () => {
  const { cutter } = await openCutter();
  const material = (x) => (x < 0 ? SOIL : ROCK);
  const shape = await cutter.prepare(modelFrom(ring(8, 3), [11, 11, 3], { material }), { scale: 0.5 });
  const random = seededRandom(5);
  const pose = { position: at(1000, -20, 3), rotation: randomRotation(random) };
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(shape.mesh.positions, 3));
  const mesh = new Mesh(geometry.setIndex(new BufferAttribute(shape.mesh.indices, 1)));
  mesh.position.copy(pose.position);
  mesh.quaternion.copy(pose.rotation);
  mesh.updateMatrixWorld();
  const around = (radius) =>
    new Vector3(random() - 0.5, random() - 0.5, random() - 0.5).setLength(radius).add(pose.position);
  let hits = 0;
  for (let i = 0; i < 150; i++) {
    const origin = around(9);
    const direction = around(4).sub(origin).normalize();
    const [expected] = new Raycaster(origin, direction, 0, 9).intersectObject(mesh);
    const hit = raycastShape(shape, pose, origin, direction, 9);
    expect(hit?.distance ?? -1).toBeCloseTo(expected?.distance ?? -1, 6);
    if (!hit) continue;
    hits++;
    expect(expected.face.normal.applyQuaternion(mesh.quaternion).dot(hit.normal)).toBeGreaterThan(0.9);
    const { x } = mesh.worldToLocal(expected.point);
    if (Math.abs(x) > 0.6) expect(hit.material).toBe(material(x));
  }
  expect(hits).toBeGreaterThan(30);
  expect(raycastShape(shape, pose, placed(pose, at(4, 0, 0)), at(0, 1, 0), 0.01)).toMatchObject({ distance: 0 });
  const axis = placed({ ...pose, position: ORIGIN }, at(0, 0, 1));
  expect(raycastShape(shape, pose, placed(pose, at(0, 0, -9)), axis, 100)).toBeNull();
});
