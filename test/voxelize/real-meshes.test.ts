// Published models cannot be kept in this repository. These tests use a copy beside it, where there is one.
import { existsSync, readFileSync } from 'node:fs';
import { loadMesh, voxelize } from 'karst/voxelize';
import { expect, test } from 'vitest';

const folder = new URL('../../../shared/meshes/', import.meta.url);
const manifest = new URL('manifest.json', folder);

if (existsSync(manifest)) {
  const { files: all } = JSON.parse(readFileSync(manifest, 'utf8'));
  const files = all.filter(({ name }) => name.endsWith('.obj'));
  // The tray is only two voxels thick.
  const closed = all.filter(({ name, truth }) => truth.volume > 0 && !/\.obj$|^tray/.test(name));

  test.each(closed)('$name is within 1% of its volume at resolution 128', async ({ name, truth }) => {
    const { positions, indices } = await loadMesh(new URL(name, folder));
    const { volume } = await voxelize({ positions, indices }, { resolution: 128 });
    expect(Math.abs(volume / truth.volume - 1)).toBeLessThan(0.01);
  });

  test.each(files)('$name matches its manifest', async ({ name, truth }) => {
    const mesh = await loadMesh(new URL(name, folder));
    expect(mesh.indices.length / 3).toBe(truth.triangles);
    const { bounds, volume, voxelSize } = await voxelize(mesh, { resolution: 96 });
    for (const [end, corner] of [bounds.min, bounds.max].entries()) {
      for (const [axis, part] of [corner.x, corner.y, corner.z].entries()) {
        expect(Math.abs(part - truth.bounds[end][axis])).toBeLessThan(voxelSize);
      }
    }
    const expected = truth.volume ?? truth.windingVolume;
    if (expected > 0) expect(Math.abs(volume / expected - 1)).toBeLessThan(0.01);
    else expect(volume).toBeGreaterThan(100 * voxelSize ** 3);
  });
} else {
  console.warn('Skipping the published meshes: ../shared/meshes is absent.');
  test.skip('published meshes match their manifest (needs ../shared/meshes)');
}
