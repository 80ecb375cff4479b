import { expect, test } from 'vitest';
import { voxelize } from '../../src/import/voxelizer/voxelize.js';
import { box } from '../support/meshes.js';
import { build } from './oracles.js';

const cube = box([0, 0, 0], [1, 1, 1]);
const backendOf = (work) => ({ dispose: () => undefined, voxelize: work });

test('a backend gets the checked job, and its model is the result', async () => {
  const [jobs, fractions, model] = [[], [], build(cube, 4)];
  const backend = backendOf(async (job, _signal, report) => {
    jobs.push(job);
    report(0.5);
    return model;
  });
  const options = { backend, resolution: 9, fill: 'shell', onProgress: (fraction) => fractions.push(fraction) };
  expect(await voxelize({ ...cube, materials: [{ color: 7 }] }, options)).toBe(model);
  expect(jobs).toMatchObject([{ ...cube, resolution: 9, fill: 'shell', paint: { materials: [{ color: 7 }] } }]);
  expect(fractions).toEqual([0.5, 1]);
});

test('the CPU takes over a job that the backend gives up, and progress never falls', async () => {
  const fractions = [];
  const backend = backendOf(async (_job, _signal, report) => {
    report(0.5);
    return null;
  });
  const model = await voxelize(cube, { backend, resolution: 8, onProgress: (fraction) => fractions.push(fraction) });
  expect(model.id).toBe(build(cube, 8).id);
  expect([Math.min(...fractions), fractions.at(-1)]).toEqual([0.5, 1]);
});

test('a signal cancels a backend that never answers', async () => {
  const controller = new AbortController();
  const backend = backendOf(() => new Promise(() => controller.abort()));
  await expect(voxelize(cube, { backend, signal: controller.signal })).rejects.toMatchObject({ code: 'aborted' });
});
