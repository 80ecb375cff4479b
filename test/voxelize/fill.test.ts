import { describe, expect, test } from 'vitest';
import { voxelize } from '../../src/import/voxelizer/voxelize.js';
import { ModelSampler } from '../../src/volume/model/sampler.js';
import { forEachBlock } from '../../src/volume/octree.js';
import { box, insideOut, mapFaces, mapPoints, merge, meshOf, rotation, sphere } from '../support/meshes.js';
import { boxDistance, build, samplesOf, solidParts, worstError } from './oracles.js';

const cube = box([0, 0, 0], [1, 1, 1]);
const toCube = boxDistance([0, 0, 0], [1, 1, 1]);
const openCube = mapFaces(cube, (faces) => faces.slice(2));
const seeds = (...points) => ({ seeds: points.map(([x, y, z]) => ({ x, y, z })) });
const isSolid = (model, point) => new ModelSampler(model).distance(...point, 0) < 0;
const signsOf = (model) =>
  samplesOf(model)
    .map(({ distance }) => Number(distance < 0))
    .join('');

describe('shell', () => {
  test('is the outer two voxels of the solid, with true distances on both sides', () => {
    const model = build(cube, 24, 'shell');
    expect(worstError(model, (point) => Math.max(toCube(point), -toCube(point) - 2 / 24))).toBeLessThan(1e-3);
    expect(model.volume).toBeCloseTo(1 - (20 / 24) ** 3, 3);
    expect(model.bounds).toEqual(build(cube, 24).bounds);
  });

  test('is even where a block holds more triangles than a batch', () => {
    const exact = (point) => Math.abs(Math.hypot(...point) - 7 / 8) - 1 / 8;
    expect(worstError(build(sphere(1, 80), 16, 'shell'), exact)).toBeLessThan(0.01);
  });

  test('leaves an open box open, and keeps a sheet', () => {
    const model = build(openCube, 24, 'shell');
    const faces = [0, 1, 2].flatMap((axis) => [0.04, 0.96].map((part) => [0.5, 0.5, 0.5].with(axis, part)));
    expect(faces.filter((point) => isSolid(model, point))).toHaveLength(5);
    const sheet = mapFaces(cube, (all) => all.slice(0, 2));
    expect(build(sheet, 16, 'shell').volume).toBeCloseTo(build(sheet, 16).volume, 5);
  });
});

describe('seeds', () => {
  test.each([0, 1, 2])('fill a closed mesh as the solid fill does (rotation %i)', (seed) => {
    const turn = rotation(seed);
    const mesh = mapPoints(cube, turn);
    const [model, solid] = [build(mesh, 28, seeds(turn([0.5, 0.5, 0.5]))), build(mesh, 28)];
    expect(signsOf(model)).toBe(signsOf(solid));
    expect(model.volume / solid.volume).toBeCloseTo(1, 3);
  });

  test('leave no trace of the skin, and store no samples deep inside', () => {
    expect(worstError(build(sphere(1), 40, seeds([0, 0, 0])), (point) => Math.hypot(...point) - 1)).toBeLessThan(0.15);
    let stored = 0;
    forEachBlock(
      build(cube, 96, seeds([0.1, 0.2, 0.3])).blocks,
      () => true,
      ({ distances }) => {
        stored += Number(typeof distances !== 'number');
      },
    );
    expect(stored).toBe(7 ** 3 - 5 ** 3);
  });

  test('fill only the rooms that hold one', () => {
    const corners = [0, 1, 3, 2].map((corner) => [1, corner & 1, corner >> 1]);
    const rooms = merge(box([0, 0, 0], [2, 1, 1]), meshOf(corners, [[0, 1, 2, 3]]), box([2.5, 0, 0], [3.5, 1, 1]));
    const centres = [0.5, 1.5, 3].map((x) => [x, 0.5, 0.5]);
    for (const chosen of [[0], [1], [0, 2]]) {
      const model = build(rooms, 56, seeds(...chosen.map((room) => centres[room])));
      expect([0, 1, 2].filter((room) => isSolid(model, centres[room]))).toEqual(chosen);
    }
  });

  test('fill a cavity, or the wall around it', () => {
    const hollow = merge(sphere(1), insideOut(sphere(0.5)));
    const [centre, wall] = [0, 0.75].map((x) => [x, 0, 0]);
    const [core, rind] = [centre, wall].map((seed) => build(hollow, 40, seeds(seed)));
    expect([isSolid(core, centre), isSolid(core, wall), solidParts(core)]).toEqual([true, false, 2]);
    expect([isSolid(rind, centre), isSolid(rind, wall), solidParts(rind)]).toEqual([false, true, 1]);
  });

  test.each([0.01, 0.06])('that lie in the skin, %f deep, fill the hollow under it', (depth) => {
    expect(build(cube, 24, seeds([0.5, depth, 0.5])).volume).toBeCloseTo(1, 3);
  });

  test.each([
    ['behind a hole', openCube, [0.5, 0.5, 0.5]],
    ['beside the mesh', cube, [-0.1, 0.5, 0.5]],
    ['far away', cube, [2 ** 32 + 0.5, 0.5, 0.5]],
  ])('are refused %s', async (_where, mesh, seed) => {
    const both = merge(mesh, box([0, 1.5, 0], [1, 2, 1]));
    await expect(voxelize(both, { resolution: 32, fill: seeds([0.5, 1.75, 0.5], seed) })).rejects.toMatchObject({
      code: 'invalid-argument',
      message: expect.stringMatching(/seeds\[1\].*leaks to the outside/),
    });
  });

  test.each([
    [{}, /seeds must be an array/],
    [{ seeds: [] }, /at least one/],
    [{ seeds: [[0, 0, 0]] }, /seeds\[0\]\.x/],
    [{ seeds: new Array(70_000) }, /limit of 65536/],
  ])('are checked (%#)', async (fill, message) => {
    await expect(voxelize(cube, { fill })).rejects.toMatchObject({
      name: 'KarstError',
      message: expect.stringMatching(message),
    });
  });
});
