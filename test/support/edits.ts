import { loadModel } from 'karst/voxelize';
import { expect } from 'vitest';
import { boxOfVoxels, voxFile } from './vox.js';
import { at, sphere } from './worlds.js';

export const cuboid = (center, size, rotation?) => ({ type: 'box', center, size, ...(rotation && { rotation }) });
export const ballVolume = (radius) => (4 / 3) * Math.PI * radius ** 3;
export const total = (volumes) => Object.values<number>(volumes).reduce((sum, volume) => sum + volume, 0);

export function expectWithin(value, exact, share) {
  expect(Math.abs(value / exact - 1), `${value} against ${exact}`).toBeLessThan(share);
}

export const brick = await loadModel(voxFile(boxOfVoxels([6, 4, 5], (x, y, z) => (x + y + z) % 7)), { up: 'y' });

/** Of any type and shape, within `spread` of the origin. */
export function randomEdit(random, spread = 14) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const around = (reach) => at(...[0, 0, 0].map(() => (2 * random() - 1) * reach));
  const maybe = (options) => (random() < 0.5 ? options : {});
  const [center, radius] = [around(spread), 1.5 + 4 * random()];
  const turned = maybe({ rotation: { ...around(1), w: random() } });
  const shape = pick([
    sphere(center, radius),
    { ...cuboid(center, at(2 * radius, 5, 7.25)), ...turned },
    { type: 'capsule', from: center, to: around(spread), radius: radius / 2 },
    { type: 'model', model: brick, position: center, ...turned, ...maybe({ scale: radius / 2 }) },
  ]);
  return pick([
    { type: 'dig', shape, ...maybe({ blend: 2 * random() }), ...maybe({ power: 2 }) },
    { type: 'dig', shape },
    { type: 'build', shape, ...maybe({ blend: 0.3 }), ...maybe({ material: pick([1, 2, 4]) }) },
    { type: 'paint', shape, material: pick([0, 3]) },
    { type: 'smooth', shape, ...maybe({ strength: random() }) },
    { type: 'flatten', shape, point: center, normal: around(1), ...maybe({ strength: random() }) },
  ]);
}
