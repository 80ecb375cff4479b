import { Box3, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { ModelSampler } from '../../src/volume/model/sampler.js';
import { box, mapPoints, merge, meshOf, type Point, rotation, seededRandom, volumeOf } from '../support/meshes.js';
import { build, distanceTo, samplesOf, signedDistance, solidParts, trianglesOf, worstError } from './oracles.js';

const cube = box([0, 0, 0], [1, 1, 1]);

describe.each([0, 1, 2, 3])('thin parts (rotation %i)', (seed) => {
  const turn = rotation(seed);
  const quad = (z: number, from = 0, to = 1) =>
    meshOf(
      [
        [from, 0, z],
        [to, 0, z],
        [to, 1, z],
        [from, 1, z],
      ],
      [[0, 1, 2, 3]],
    );

  test('a single quad becomes an even sheet, inside the bounds', () => {
    const mesh = mapPoints(quad(0), turn);
    const model = build(mesh, 20);
    const triangles = trianglesOf(mesh);
    expect(worstError(model, (point) => distanceTo(triangles, point) - 0.875 * model.voxelSize)).toBeLessThan(0.01);
    const bounds = new Box3(new Vector3().copy(model.bounds.min), new Vector3().copy(model.bounds.max));
    const solid = samplesOf(model).filter(({ distance }) => distance < 0);
    expect(solid.every(({ point }) => bounds.containsPoint(new Vector3(...point)))).toBe(true);
  });

  test.each([0.002, 0.03])('a closed plate %f thick has no holes', (thickness) => {
    const model = build(mapPoints(box([0, 0, 0], [1, 1, thickness]), turn), 20);
    const sampler = new ModelSampler(model);
    const random = seededRandom(seed);
    const depths = Array.from({ length: 300 }, () => sampler.distance(...turn([random(), random(), thickness / 2]), 0));
    expect(Math.max(...depths)).toBeLessThan(0);
    expect(solidParts(model)).toBe(1);
  });

  test.each([0.005, 0.06])('a wire %f thick stays in one piece', (width) => {
    const model = build(mapPoints(box([0, 0, 0], [1, width, width]), turn), 24);
    expect(solidParts(model)).toBe(1);
    expect(samplesOf(model).filter(({ distance }) => distance < 0).length).toBeGreaterThanOrEqual(24);
  });

  test.each([
    [2.1, 0.02],
    [1.2, 0.1],
  ])('a plate of %f voxels keeps its volume', (voxels, tolerance) => {
    const voxel = build(mapPoints(quad(0), turn), 40).voxelSize;
    const mesh = mapPoints(box([0, 0, 0], [1, 1, voxels * voxel]), turn);
    expect(Math.abs(build(mesh, 40).volume / volumeOf(mesh) - 1)).toBeLessThan(tolerance);
  });

  test('a fin stays joined to its block, and the block does not swell', () => {
    const fin = mapPoints(quad(0.5, 1, 1.6), turn);
    const block = mapPoints(cube, turn);
    const model = build(merge(block, fin), 32);
    expect(solidParts(model)).toBe(1);
    expect(new ModelSampler(model).distance(...turn([1.5, 0.5, 0.5]), 0)).toBeLessThan(0);
    const [toBlock, finTriangles] = [signedDistance(block), trianglesOf(fin)];
    const awayFromFin = (point: Point) =>
      distanceTo(finTriangles, point) > 6 * model.voxelSize ? toBlock(point) : null;
    expect(worstError(model, awayFromFin)).toBeLessThan(1e-3);
  });
});
