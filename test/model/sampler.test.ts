import { describe, expect, test } from 'vitest';
import { checkModel } from '../../src/volume/model/check.js';
import { ModelSampler } from '../../src/volume/model/sampler.js';
import { seededRandom } from '../support/meshes.js';
import { ballModel, CENTRE, VOXEL_SIZE } from './analytic.js';

const RADIUS = 40 * VOXEL_SIZE;
const model = ballModel(40);

type Point = [number, number, number];

function pointAt(random: () => number, from: Point, distance: number): Point {
  const direction = [random() - 0.5, random() - 0.5, random() - 0.5];
  const scale = distance / Math.hypot(...direction);
  return from.map((part, axis) => part + direction[axis] * scale) as Point;
}
const centre: Point = [CENTRE.x, CENTRE.y, CENTRE.z];

describe.each([0.05, 0.13, 0.4, 1, 1.4, 4, 30])('at %f world voxels per model voxel', (scale) => {
  const worldVoxel = VOXEL_SIZE / scale;
  const reach = 3 * worldVoxel;
  const sampler = new ModelSampler(model);

  test('distances are true within reach, and at least reach beyond', () => {
    const random = seededRandom(1);
    let worst = 0;
    for (let i = 0; i < 4000; i++) {
      const exact = Math.max((random() * 4 - 2) * reach, -RADIUS);
      const distance = sampler.distance(...pointAt(random, centre, RADIUS + exact), reach);
      if (Math.abs(exact) > reach * 1.1) expect(distance * Math.sign(exact)).toBeGreaterThanOrEqual(reach);
      else if (Math.abs(exact) < reach) worst = Math.max(worst, Math.abs(distance - exact));
    }
    // Interpolation alone flattens this ball by 0.007 of its own voxels.
    expect(worst).toBeLessThan(Math.max(0.08 * worldVoxel, 0.008 * VOXEL_SIZE));
  });

  test('sideOf is never wrong, and decides where the surface is far', () => {
    const random = seededRandom(2);
    for (let i = 0; i < 400; i++) {
      const radius = worldVoxel * 14 * random() ** 2;
      const needed = radius + reach + 2 * VOXEL_SIZE;
      const exact = Math.max((random() * 4 - 2) * needed, -RADIUS);
      const point = pointAt(random, centre, RADIUS + exact);
      const side = sampler.sideOf(...point, radius, reach);
      if (Math.abs(exact) > needed) expect(side).toBe(Math.sign(exact));
      for (let probe = 0; side !== 0 && probe < 30; probe++) {
        expect(side * sampler.distance(...pointAt(random, point, radius), reach)).toBeGreaterThanOrEqual(reach);
      }
    }
  });
});

test('answers do not depend on the order of calls', () => {
  const random = seededRandom(3);
  const points = Array.from({ length: 500 }, () => pointAt(random, centre, random() * 2 * RADIUS));
  const read = (order: Point[]) => {
    const sampler = new ModelSampler(model);
    return order.map((point) => sampler.distance(...point, 5));
  };
  expect(read(points.toReversed()).reverse()).toEqual(read(points));
});

test('a point 2³² voxels away is air', () => {
  const sampler = new ModelSampler(model);
  expect(sampler.distance(CENTRE.x + 2 ** 32 * VOXEL_SIZE, CENTRE.y, CENTRE.z, 0.1)).toBeGreaterThan(0.1);
});

test('checkModel takes a clone, and refuses anything else', () => {
  const small = ballModel(4);
  expect(checkModel(structuredClone(small), 'model')).toEqual(small);
  const { blocks: _blocks, ...face } = small;
  const others = [null, 'bunny', {}, face, Promise.resolve(small), JSON.parse(JSON.stringify(small))];
  for (const other of [...others, { ...small, voxelSize: 0 }]) {
    expect(() => checkModel(other, 'shape.model')).toThrow(/^shape\.model must be a model/);
  }
});
