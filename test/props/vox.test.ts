import { existsSync, readFileSync } from 'node:fs';
import { KarstError } from 'karst';
import { loadModel, meshModel } from 'karst/voxelize';
import { expect, test } from 'vitest';
import { ModelSampler } from '../../src/volume/model/sampler.js';
import { seededRandom } from '../support/meshes.js';
import { boxOfVoxels, chunk, group, layer, palette, shape, shapeNode, transform, voxFile } from '../support/vox.js';
import { at } from '../support/worlds.js';

const colorAt = (model, x, y, z) => new ModelSampler(model).color(x + 0.5, y + 0.5, z + 0.5) & 0xffffff;
const bar = shape(
  [3, 1, 1],
  [
    [0, 0, 0, 1],
    [1, 0, 0, 2],
    [2, 0, 0, 3],
  ],
);
const RGB = palette([255, 0, 0], [0, 255, 0], [0, 0, 255]);
const FILE_AXES = { up: 'y' };
const scene = (...children) => [transform(0, 1, { layer: -1 }), group(1, children), shapeNode(9, 0)];

const meshes = new URL('../../../shared/meshes/', import.meta.url);
test('the outside .vox files match their manifest', async ({ skip }) => {
  skip(!existsSync(meshes), 'the outside test meshes are absent');
  const files = JSON.parse(readFileSync(new URL('manifest.json', meshes), 'utf8')).files.filter(({ name }) =>
    name.endsWith('.vox'),
  );
  expect(files).toHaveLength(2);
  for (const { name, truth } of files) {
    const model = await loadModel(new URL(name, meshes), FILE_AXES);
    expect(model).toMatchObject({ voxelSize: 1, volume: truth.filledVoxels });
    expect([model.bounds.min, model.bounds.max].map(Object.values)).toEqual(truth.bounds);
  }
});

test('a lone shape keeps its cells and colours, and stands up by default', async () => {
  const file = voxFile(
    shape(
      [4, 5, 6],
      [
        [1, 2, 3, 1],
        [1, 2, 4, 3],
      ],
    ),
    RGB,
  );
  const model = await loadModel(Buffer.concat([file, Buffer.from('trailing')]), FILE_AXES);
  expect(model).toMatchObject({ volume: 2, bounds: { min: at(1, 2, 3), max: at(2, 3, 5) } });
  expect([colorAt(model, 1, 2, 3), colorAt(model, 1, 2, 4)]).toEqual([0xff0000, 0x0000ff]);
  const standing = await loadModel(file);
  expect((await loadModel(file, { up: 'z' })).id).toBe(standing.id);
  expect(standing.bounds).toEqual({ min: at(1, 3, -3), max: at(2, 5, -2) });
  expect(colorAt(standing, 1, 4, -3)).toBe(0x0000ff);
});

test("without a palette, the colours are MagicaVoxel's default ones", async () => {
  const indices = [1, 2, 7, 37, 215, 216, 226, 236, 255];
  const model = await loadModel(voxFile(boxOfVoxels([9, 1, 1], (x) => indices[x])), FILE_AXES);
  const expected = [0xffffff, 0xffffcc, 0xffccff, 0xccffff, 0x000033, 0xee0000, 0x00ee00, 0x0000ee, 0x111111];
  expect(indices.map((_, x) => colorAt(model, x, 0, 0))).toEqual(expected);
});

test('nested transforms turn and move a shape about its middle', async () => {
  // A quarter turn about z: x' = -y, y' = x.
  const turned = transform(2, 3, { frame: { _r: String(1 | (0 << 2) | (1 << 4)), _t: '10 20 30' } });
  const model = await loadModel(
    voxFile(bar, RGB, ...scene(2), turned, group(3, [4]), transform(4, 9, { frame: { _t: '5 0 0' } })),
    FILE_AXES,
  );
  expect(model.bounds).toEqual({ min: at(9, 24, 30), max: at(10, 27, 31) });
  expect([24, 26].map((y) => colorAt(model, 9, y, 30))).toEqual([0xff0000, 0x0000ff]);
});

test('hidden nodes and layers are left out, and overlaps count once', async () => {
  const copies = [
    transform(2, 9),
    transform(3, 9, { frame: { _t: '1 0 0' } }),
    transform(4, 9, { frame: { _t: '0 9 0' }, layer: 5 }),
    transform(5, 9, { frame: { _t: '0 0 9' }, own: { _hidden: '1' } }),
  ];
  const file = voxFile(bar, ...scene(2, 3, 4, 5), ...copies, layer(0, { _hidden: '0' }), layer(5, { _hidden: '1' }));
  expect(await loadModel(file, FILE_AXES)).toMatchObject({
    volume: 4,
    bounds: { min: at(-1, 0, 0), max: at(3, 1, 1) },
  });
});

test('an animation gives its first frame, with a warning', async () => {
  const warnings = [];
  const model = await loadModel(voxFile(bar, boxOfVoxels([5, 5, 5])), {
    onWarning: (message) => warnings.push(message),
  });
  expect([model.volume, warnings]).toEqual([3, [expect.stringContaining('first frame')]]);
});

test('distances are those to the cubes, by brute force', async () => {
  const random = seededRandom(3);
  const cells = [];
  const inBlob = (x, y, z) => Math.hypot(x - 9, y - 9, z - 9) < 7 + 2 * random() && cells.push([x, y, z]) > 0;
  const sampler = new ModelSampler(
    await loadModel(voxFile(boxOfVoxels([19, 19, 19], (x, y, z) => Number(inBlob(x, y, z)))), FILE_AXES),
  );
  const filled = new Set(cells.map(String));
  for (let i = 0; i < 600; i++) {
    // Exact at the middle of every cell, and anywhere within a cell of the surface.
    const point = [0, 1, 2].map(() => (i % 2 ? random() * 22 - 2 : Math.floor(random() * 22) - 1.5));
    const inside = filled.has(String(point.map(Math.floor)));
    let nearest = 9;
    for (let k = 0; k < 7 ** 3; k++) {
      const cell = point.map((part, axis) => Math.floor(part) + (Math.floor(k / 7 ** axis) % 7) - 3);
      if (filled.has(String(cell)) === inside) continue;
      nearest = Math.min(
        nearest,
        Math.hypot(...cell.map((low, axis) => Math.max(low - point[axis], point[axis] - low - 1, 0))),
      );
    }
    const found = sampler.distance(...point, 2) * (inside ? -1 : 1);
    const exactBelow = i % 2 ? 1 : 2;
    if (nearest < exactBelow) expect(found).toBeCloseTo(nearest, 3);
    else expect(found).toBeGreaterThanOrEqual(exactBelow);
  }
});

const doubling = Array.from({ length: 40 }, (_, i) => group(i, [i + 1, i + 1]));
test.each([
  ['cut short', 'invalid-file', voxFile(bar).subarray(0, 50)],
  ['no voxels', 'invalid-file', voxFile(shape([1, 1, 1], []))],
  ['hidden', 'invalid-file', voxFile(bar, ...scene(2), transform(2, 9, { own: { _hidden: '1' } }))],
  ['cycle', 'invalid-file', voxFile(bar, ...scene(0))],
  ['node 7', 'invalid-file', voxFile(bar, ...scene(7))],
  ['model 3', 'invalid-file', voxFile(bar, ...scene(8), shapeNode(8, 3))],
  ['transform', 'invalid-file', voxFile(bar, ...scene(2), transform(2, 9, { frame: { _t: '1 NaN 2' } }))],
  ['too small', 'invalid-file', voxFile(bar, chunk('XYZI', Buffer.from([255, 255, 255, 127])))],
  ['nodes', 'limit', voxFile(bar, ...doubling, group(40, []))],
  ['spans', 'limit', voxFile(bar, ...scene(9, 2), transform(2, 9, { frame: { _t: '900000 0 0' } }))],
])('a bad file is refused by name: %s', async (cause, code, file) => {
  const message = expect.stringMatching(new RegExp(`^castle.vox .*${cause}`));
  await expect(loadModel(file, { name: 'castle.vox' })).rejects.toMatchObject({ code, message });
});

test('a mutated file gives a model that can be meshed, or a KarstError', async () => {
  const file = voxFile(
    bar,
    ...scene(2, 9),
    transform(2, 9, { frame: { _r: '17', _t: '4 5 6' } }),
    layer(0, { _name: 'a' }),
  );
  const random = seededRandom(8);
  let refused = 0;
  for (let i = 0; i < 250; i++) {
    const mutant = Buffer.from(file);
    for (let k = 0; k <= i % 3; k++) mutant[Math.floor(random() * mutant.length)] = random() * 256;
    const outcome = await loadModel(mutant).catch((error) => error);
    if (outcome instanceof KarstError) refused++;
    else expect(i % 10 ? outcome.volume : (await meshModel(outcome)).indices.length).toBeGreaterThan(0);
  }
  expect(refused).toBeGreaterThan(50);
});
