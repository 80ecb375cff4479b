import { deepStrictEqual } from 'node:assert';
import { field } from 'karst';
import { describe, expect, test } from 'vitest';
import { spawnWorker } from '../../src/base/threads/platform.js';
import { craterOf } from '../../src/features/destruction/geometry/crater.js';
import workerScript from '../../src/worker.ts?inline-worker';
import { ballVolume, cuboid, expectWithin, total } from '../support/edits.js';
import { seededRandom } from '../support/meshes.js';
import { distanceBetween } from '../support/surface.js';
import { at, build, ORIGIN } from '../support/worlds.js';
import {
  BEDROCK,
  ball,
  expectClosed,
  isConnected,
  modelFrom,
  openCutter,
  placed,
  pointsOf,
  ROCK,
  randomRotation,
  ring,
  SOIL,
  STILL,
  samplesOf,
  slab,
  sumOf,
} from './support.js';

async function explode({ world, engine, cutter }, blast, maxCount) {
  const before = engine.surface.edits;
  const result = await world.edit(cutter.crater(blast));
  const excavation = { before, after: engine.surface.edits, detached: result.detached };
  return { ...result, ejecta: await cutter.ejecta(excavation, blast, { seed: 1, maxCount }) };
}

describe('craters', () => {
  test.each([
    [SOIL, 10],
    [ROCK, 5],
  ])('in material %i reach %i m', async (material, radius) => {
    const { world, cutter } = await openCutter({ material });
    const { removed } = await world.edit(cutter.crater({ position: at(0, -30, 0), radius: 10, strength: 1 }));
    expectWithin(removed[material], ballVolume(radius), 0.02);
  });

  test('leave infinitely hard ground alone, and take few digs however many materials there are', async () => {
    const blast = { position: ORIGIN, radius: 8, strength: 1 };
    expect(await explode(await openCutter({ material: BEDROCK }), blast, 9)).toMatchObject({ removed: {}, ejecta: [] });
    const digs = craterOf(
      blast,
      Array.from({ length: 256 }, (_, i) => i / 4),
      1,
    );
    expect(digs).toHaveLength(4);
    expect(digs[0].shape.radius).toBeCloseTo(8 / Math.sqrt(255 / 4));
  });
});

describe('ejecta', () => {
  test('are what the crater took, less its core and what it detached', async () => {
    const scene = await openCutter({ density: field.add(field.y, 0.4) });
    await scene.world.edit({ type: 'build', shape: cuboid(at(5, 9, 0), at(3, 20, 3)), material: ROCK });
    await scene.world.edit(build(at(-6, 0, 0), 2.5, BEDROCK));
    const blast = { position: at(0.2, 0, 0.3), radius: 12, strength: 1 };
    const { ejecta, removed, detached } = await explode(scene, blast, 30);
    expect(detached.length).toBeGreaterThan(0);
    expect(ejecta.length).toBeGreaterThan(15);
    expect(ejecta.length).toBeLessThanOrEqual(30);
    const flown = (material) => sumOf(ejecta.map(({ shape }) => shape.volumes[material] ?? 0));
    expectWithin(flown(SOIL), removed[SOIL] - ballVolume(3.6) / 2, 0.05);
    expect(flown(ROCK)).toBeGreaterThan(10);
    expect(flown(BEDROCK)).toBe(0);
    const pieces = [...detached, ...ejecta.map(({ shape, position }) => ({ model: shape.model, position }))];
    const samples = pieces.map(({ model, position }) => samplesOf(model, position));
    expect(new Set(samples.flat()).size).toBe(samples.flat().length);
    expect(samples.every(isConnected)).toBe(true);
    for (const { shape } of ejecta) expectClosed(shape);
  });

  test('of a large crater are a bounded number of boulders from within it', async () => {
    const scene = await openCutter({ voxelSize: 0.5 });
    const blast = { position: at(1000, 0, -1000), radius: 16, strength: Infinity };
    const { ejecta } = await explode(scene, blast, 10);
    expect(ejecta).toHaveLength(10);
    for (const { shape, position } of ejecta) {
      const points = pointsOf(shape).map((point) => placed({ ...STILL, position }, point));
      expect(points.every((point) => point.y < 0.1 && distanceBetween(point, blast.position) < 16.1)).toBe(true);
    }
  });
});

describe('merging', () => {
  /** With its lowest point `sunk` below zero. */
  function restingPose(shape, rotation, x, z, sunk) {
    const turned = { position: ORIGIN, rotation };
    const lowest = Math.min(...pointsOf(shape).map((point) => placed(turned, point).y));
    const center = placed(turned, shape.center);
    return { position: at(x - center.x, -lowest - sunk, z - center.z), rotation };
  }

  const merge = async ({ world, cutter }, shape, pose) =>
    total((await world.edit(await cutter.planMerge(shape, pose))).added);

  test.each([
    ['a boulder', ball(10), [10, 10, 10], 1],
    ['a plate', slab(20, 2, 14), [10, 1, 7], 1],
    ['a stone', slab(3, 2, 2), [2, 1, 1], 1],
    ['a ring of fine voxels', ring(10, 3), [13, 13, 3], 0.2],
    ['a pebble of fine voxels', ball(6), [6, 6, 6], 0.1],
  ])('keeps the volume of %s to a twentieth, on the ground and in it', async (_, distance, reach, voxelSize) => {
    const scene = await openCutter({ density: field.add(field.y, 0.3) });
    const shape = await scene.cutter.prepare(modelFrom(distance, reach, { voxelSize }));
    const random = seededRandom(1);
    for (const [i, sunk] of [0, 0.2, 0.6].entries()) {
      const rotation = i === 1 ? STILL.rotation : randomRotation(random);
      const pose = restingPose(shape, rotation, 50 * i + random(), random(), 0.3 + sunk * reach[1] * voxelSize);
      expectWithin(await merge(scene, shape, pose), shape.volume, 0.05);
    }
  });

  test('keeps the total of a heap of fragments that are smaller than a voxel', async () => {
    const scene = await openCutter();
    const random = seededRandom(2);
    const model = modelFrom(slab(5, 3, 4), [3, 2, 2], { voxelSize: 0.1 });
    const shapes = await Promise.all([1, 1.5, 2].map((scale) => scene.cutter.prepare(model, { scale })));
    let [wanted, added] = [0, 0];
    for (let i = 0; i < 60; i++) {
      const shape = shapes[i % 3];
      const pose = restingPose(shape, randomRotation(random), 4 * random(), 4 * random(), -i / 60);
      wanted += shape.volume;
      added += await merge(scene, shape, pose);
    }
    expectWithin(added, wanted, 0.05);
  });
});

describe('the worker', () => {
  const model = modelFrom(ball(3), [3, 3, 3]);
  const blow = { point: ORIGIN, radius: 8, seed: 1, maxCount: 2 };
  const work = async ({ cutter }) => {
    const shape = await cutter.prepare(model);
    return [await cutter.fracture(shape, STILL, blow), await cutter.planMerge(shape, STILL)];
  };

  test('gives what the calling thread gives, which takes over if it dies', async () => {
    const expected = await work(await openCutter());
    deepStrictEqual(await work(await openCutter({ workers: 1 })), expected);
    const scripts = [workerScript];
    const createWorker = () => spawnWorker(scripts.pop() ?? 'throw 1');
    deepStrictEqual(await work(await openCutter({ workers: 1, createWorker })), expected);
  });

  test('comes from createWorker, and is replaced however often it dies, if it works in between', async () => {
    const workers = [];
    const createWorker = () => workers[workers.push(spawnWorker(workerScript)) - 1];
    const { cutter } = await openCutter({ createWorker, workers: 1 });
    // The first is the world's own.
    for (let deaths = 0; deaths < 4; deaths++) {
      await cutter.prepare(model);
      expect(workers).toHaveLength(deaths + 2);
      await workers[deaths + 1].terminate();
    }
  });

  test.each([0, 1])('rejects its jobs when disposed, with %i workers', async (workers) => {
    const { cutter } = await openCutter({ workers });
    const early = cutter.prepare(model);
    cutter.dispose();
    await expect(early).rejects.toMatchObject({ code: 'disposed' });
    await expect(cutter.prepare(model)).rejects.toMatchObject({ code: 'disposed' });
  });
});
