// The parts of the demo's props that need no page.
import { loadModel, meshModel } from 'karst/voxelize';
import { expect, test } from 'vitest';
import { findCompanion, findModels } from '../../demo/files/search.js';
import { centeredGeometry } from '../../demo/props/geometry.js';
import { Layers } from '../../demo/props/layers.js';
import { boxOfVoxels, voxFile } from '../support/vox.js';

const given = (...paths) => paths.map((path) => ({ path, file: new File([], path.split('/').at(-1)) }));

test.each([
  ['a.stl b.png A.GLB ._A.GLB x/a.obj', 'A.GLB x/a.obj a.stl'],
  ['license.txt skin.png download', 'download'],
  ['skin.png', 'skin.png'],
])('among %s, the models are %s', (paths, models) => {
  expect(findModels(given(...paths.split(' '))).map(({ path }) => path)).toEqual(models.split(' '));
});

test.each([
  ['../Car/./SKIN.png', 'pack/car/skin.png'],
  ['C:\\work\\skin.png', 'pack/van/maps/Skin.PNG'],
  ['caf\u00e9.mtl', 'pack/cafe\u0301.mtl'],
  ['maps/other.png', undefined],
])('the companion %s is %s', (path, expected) => {
  const files = given('pack/van/van.obj', 'pack/car/skin.png', 'pack/van/maps/Skin.PNG', 'pack/cafe\u0301.mtl');
  expect(findCompanion(files, files[0], path)?.path).toBe(expected);
});

test('every layer of a hollow, pitted model has the voxels that a look at their neighbours gives', async () => {
  const size = [9, 20, 12];
  const isSolid = (cell) => {
    const [x, y, z] = cell;
    const inCavity = x > 2 && x < 6 && y > 3 && y < 9 && z > 2 && z < 8;
    return cell.every((part, axis) => part >= 0 && part < size[axis]) && !inCavity && (x + 7 * y + 3 * z) % 23 !== 0;
  };
  const model = await loadModel(voxFile(boxOfVoxels(size, (...cell) => Number(isSolid(cell)))), { up: 'y' });
  const layers = new Layers(centeredGeometry(await meshModel(model, { style: 'blocky' }), model));
  expect(layers.counts).toEqual(size);

  const expected = {};
  for (let i = 0; i < size[0] * size[1] * size[2]; i++) {
    const cell = [i % size[0], Math.floor(i / size[0]) % size[1], Math.floor(i / size[0] / size[1])];
    const enclosed = cell.every((part, axis) => [-1, 1].every((step) => isSolid(cell.with(axis, part + step))));
    if (isSolid(cell)) expected[cell.join()] = enclosed ? 'inner' : 'surface';
  }
  for (const axis of [0, 1, 2]) {
    const found = {};
    for (let layer = 0; layer < size[axis]; layer++) {
      for (const { kind, u, v, length } of layers.runsOf(axis, layer)) {
        for (let i = 0; i < length; i++) found[size.map((_, to) => [layer, u + i, v][(to + 3 - axis) % 3])] = kind;
      }
    }
    expect(found).toEqual(expected);
  }
});
