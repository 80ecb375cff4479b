// Published models cannot be kept in this repository. These tests use a copy beside it, where there is one.
import { existsSync, readFileSync } from 'node:fs';
import { loadMesh } from 'karst/voxelize';
import { expect, test } from 'vitest';
import { volumeOf } from '../support/meshes.js';
import { boundsOf } from './support.js';

const folder = new URL('../../../shared/meshes/', import.meta.url);
const manifest = new URL('manifest.json', folder);

if (existsSync(manifest)) {
  const files = JSON.parse(readFileSync(manifest, 'utf8')).files.filter(({ truth }) => truth.triangles !== null);

  test.each(files)('$name is read as its manifest says', async ({ name, truth }) => {
    const mesh = await loadMesh(new URL(name, folder));
    expect(mesh.warnings).toBeUndefined();
    expect(mesh.indices.length / 3).toBe(truth.triangles);
    const expected = truth.bounds.flat();
    const errors = boundsOf(mesh)
      .flat()
      .map((value, at) => Math.abs(value - expected[at]));
    expect(Math.max(...errors)).toBeLessThan(1e-6 * Math.max(...expected.map(Math.abs)));
    if (truth.volume !== null) expect(volumeOf(mesh) / truth.volume).toBeCloseTo(1, 4);
    if (/duck|windmill|fuze/.test(name)) expect(mesh.materials[0].texture.width).toBeGreaterThan(100);
    if (/colour/.test(name)) expect(new Set(mesh.colors).size).toBeGreaterThan(1);
    if (/cornell|ambulance/.test(name))
      expect(new Set(mesh.materials.map(({ color }) => color)).size).toBeGreaterThan(2);
  });
} else {
  console.warn('Skipping the published meshes: ../shared/meshes is absent.');
  test.skip('published meshes are read as their manifest says (needs ../shared/meshes)');
}
