import { terrains } from 'karst';
import { loadModel } from 'karst/voxelize';
import { expect, test } from 'vitest';
import { distanceBetween, expectSound, verticesOf, volumeOf } from '../support/surface.js';
import { boxOfVoxels, palette, voxFile } from '../support/vox.js';
import { at, build, dig, look, ORIGIN, openWorld, sphere } from '../support/worlds.js';

const [RED, BLUE, GREEN] = ['200,0,0,255', '0,0,90,255', '0,150,0,255'];
const COLORS = palette([200, 0, 0], [0, 0, 90], [0, 150, 0]);
const stamp = (model, position, scale = 1) => ({ type: 'build', shape: { type: 'model', model, position, scale } });
const colorOf = ({ chunk, index }) => chunk.colors.subarray(4 * index, 4 * index + 4).join();
const colorsOf = (vertices) => [...new Set(vertices.map(colorOf))].sort();

// Red on the left and blue on the right, around a green core.
const isCore = (...cell) => cell.every((part) => part >= 4 && part < 16);
const cake = await loadModel(
  voxFile(
    boxOfVoxels([20, 20, 20], (x, y, z) => (isCore(x, y, z) ? 3 : x < 10 ? 1 : 2)),
    COLORS,
  ),
  { up: 'y' },
);

test('a stamp has its colours at every LOD, outside and in, until it is painted or built over', async () => {
  const world = await openWorld(0, { terrain: terrains.flat(), workers: 1 });
  await world.edit(stamp(cake, at(-50.3, 10.3, -50.3), 5));
  const middle = at(0, 60, 0);
  const seen = async (position, detailDistance) => verticesOf(await look(world, position, 400, detailDistance));
  for (const vertices of [await seen(at(0, 110, 0), 30), await seen(at(0, 60, 300), 16)]) {
    expect(colorsOf(vertices.filter(({ x, y }) => y > 5 && x < -9))).toEqual([RED]);
    expect(colorsOf(vertices.filter(({ x, y }) => y > 5 && x > 9))).toEqual([BLUE]);
    expect(colorsOf(vertices.filter(({ y }) => y < 5))).toEqual(['92,125,52,255']);
  }
  const hollow = async () =>
    colorsOf(verticesOf(await look(world, middle, 16)).filter((v) => distanceBetween(v, middle) < 14));
  await world.edit(dig(middle, 12));
  expect(await hollow()).toEqual([GREEN]);
  await world.edit(build(middle, 5, 2));
  expect(await hollow()).toEqual([GREEN, '240,244,249,255']);
  await world.edit({ type: 'paint', shape: sphere(middle, 15), material: 2 });
  expect(await hollow()).toEqual(['240,244,249,255']);
});

test.each([
  [1, 0.5, 0.03],
  [4, 0, 0.01],
  [2.7, 0.2, 0.01],
  [0.6, 0.1, 0.05],
])('cubes stamped at scale %d and offset %d keep their volume', async (scale, offset, tolerance) => {
  const world = await openWorld(1);
  await world.edit(stamp(cake, at(offset, offset, offset), scale));
  const chunks = await look(world, ORIGIN, 40 * scale);
  expectSound(chunks);
  expect(Math.abs(volumeOf(chunks) / (cake.volume * scale ** 3) - 1)).toBeLessThan(tolerance);
});

test.each([0, 0.25, 0.5])('a wall one cube thick survives a stamp at offset %d', async (offset) => {
  const wall = await loadModel(voxFile(boxOfVoxels([12, 1, 12]), COLORS), { up: 'y' });
  const world = await openWorld(1);
  await world.edit(stamp(wall, at(offset, offset, offset)));
  const hit = world.raycast({ origin: at(6, -5, 6), direction: at(0, 1, 0) });
  // With one sample across it, a wall centres on that sample.
  expect(Math.abs(hit.point.y - offset)).toBeLessThan(offset === 0.25 ? 0.26 : 0.02);
});
