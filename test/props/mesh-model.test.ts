import { loadModel, meshModel, voxelize } from 'karst/voxelize';
import { Triangle, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { ballModel } from '../model/analytic.js';
import { box, seededRandom } from '../support/meshes.js';
import { expectSound, volumeOf } from '../support/surface.js';
import { boxOfVoxels, palette, voxFile } from '../support/vox.js';
import { ORIGIN } from '../support/worlds.js';

const asChunks = (mesh) => [{ ...mesh, origin: ORIGIN }];
const colorsOf = ({ colors }) =>
  new Set(Array.from({ length: colors.length / 4 }, (_, i) => colors.subarray(4 * i, 4 * i + 4).join()));
const twoTone = await loadModel(
  voxFile(
    boxOfVoxels([40, 20, 33], (x) => (x < 10 ? 1 : 2)),
    palette([200, 0, 0], [0, 0, 90]),
  ),
  { up: 'y' },
);

test("a smooth mesh is closed, shares its vertices, and has the model's volume and place", async () => {
  const model = ballModel(30);
  const mesh = await meshModel(model);
  expectSound(asChunks(mesh));
  expect(mesh.positions.length / 3 - mesh.indices.length / 6).toBe(2);
  expect(volumeOf(asChunks(mesh)) / model.volume).toBeCloseTo(1, 2);
  expect(Math.min(...mesh.positions.filter((_, i) => i % 3 === 0))).toBeCloseTo(model.bounds.min.x, 1);
  expect(mesh.colors).toBeUndefined();
});

test('a blocky box is twelve triangles, on its bounds', async () => {
  const mesh = await meshModel(await voxelize(box([1, 2, 3], [5, 4, 6]), { resolution: 40 }), { style: 'blocky' });
  expect(mesh.indices).toHaveLength(36);
  expect(volumeOf(asChunks(mesh))).toBeCloseTo(24, 4);
  expect([...new Set(mesh.positions)].sort()).toEqual([1, 2, 3, 4, 5, 6]);
});

test('faces merge only within a colour, and both styles keep the colours', async () => {
  const blocky = await meshModel(twoTone, { style: 'blocky' });
  expect(blocky.indices).toHaveLength(10 * 6);
  for (const mesh of [blocky, await meshModel(twoTone)])
    expect(colorsOf(mesh)).toEqual(new Set(['200,0,0,255', '0,0,90,255']));
});

test('a blocky mesh of random cells has exactly their volume, and normals that match its winding', async () => {
  const random = seededRandom(2);
  const model = await loadModel(voxFile(boxOfVoxels([20, 18, 19], () => Math.floor(random() * 3))));
  const mesh = await meshModel(model, { style: 'blocky' });
  expect(volumeOf(asChunks(mesh))).toBe(model.volume);
  const corner = (array, i) => new Vector3().fromArray(array, 3 * mesh.indices[i]);
  for (let i = 0; i < mesh.indices.length; i += 21) {
    const triangle = new Triangle(...[0, 1, 2].map((k) => corner(mesh.positions, i + k)));
    expect(triangle.getNormal(new Vector3()).dot(corner(mesh.normals, i))).toBeCloseTo(1, 6);
  }
});

test('bad arguments are refused', async () => {
  await expect(meshModel({})).rejects.toMatchObject({ code: 'invalid-argument' });
  await expect(meshModel(twoTone, { style: 'round' })).rejects.toThrow(/smooth, blocky/);
  await expect(meshModel(twoTone, { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: 'aborted' });
});
