import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadMesh, voxelize } from 'karst/voxelize';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { SILENCE_LIMIT_SECONDS } from '../../src/base/threads/connection.js';
import { spawnWorker } from '../../src/base/threads/platform.js';
import { TaskWorker } from '../../src/base/threads/task-worker.js';
import { voxelizerService } from '../../src/import/voxelizer/build-model.js';
import { loadKernel } from '../../src/import/voxelizer/load-kernel.js';
import { checkModel } from '../../src/volume/model/check.js';
import { FakeWorker } from '../support/fake-workers.js';
import { box, mapPoints, merge, meshOf, sphere, toObj } from '../support/meshes.js';
import { programOf } from '../support/programs.js';
import { build } from './oracles.js';

const root = fileURLToPath(new URL('../../', import.meta.url));
const cube = box([0, 0, 0], [1, 1, 1]);
const ball = sphere(1);
const failure = (code: string, message: RegExp) => ({
  name: 'KarstError',
  code,
  message: expect.stringMatching(message),
});

test('the worker gives the same model as this thread, and leaves the mesh alone', async () => {
  const mesh = structuredClone(ball);
  const model = await voxelize(mesh);
  expect(model).toEqual(build(ball, 64));
  expect(checkModel(structuredClone(model), 'model').voxelSize).toBe(2 / 64);
  expect(mesh).toEqual(ball);
});

test('the mesh is copied at the call', async () => {
  const mesh = structuredClone(cube);
  const model = voxelize(mesh, { resolution: 8 });
  mesh.positions.fill(0);
  expect((await model).volume).toBeCloseTo(1, 3);
});

test('the id follows the content', async () => {
  const dented = mapPoints(ball, (point) =>
    point.map((part) => (point.every((each) => each > 0.5) ? part * 0.98 : part)),
  );
  const meshes = [ball, dented, mapPoints(ball, ([x, y, z]) => [x + 1, y, z]), ball];
  const ids = (await Promise.all(meshes.map((mesh) => voxelize(mesh, { resolution: 16 })))).map(({ id }) => id);
  expect(new Set(ids).size).toBe(3);
  expect(ids[3]).toBe(ids[0]);
});

test('no arithmetic that differs between engines decides a model', () => {
  for (const folder of ['src/import/voxelizer', 'src/volume/model']) {
    const files = readdirSync(join(root, folder), { recursive: true }).filter((file) => file.endsWith('.ts'));
    expect(files.length).toBeGreaterThan(0);
    for (const file of files) {
      const source = readFileSync(join(root, folder, file), 'utf8');
      expect(source, file).not.toMatch(/Math\.(a?(sin|cos|tan)\w*|pow|hypot|exp|log\w*|cbrt|random)\(| \*\* /);
    }
  }
});

test('a mesh far from the origin keeps its shape, until its positions are changed', async () => {
  const text = toObj(ball).replace(/^v (\S+)/gm, (_, x) => `v ${Number(x) + 6e6}`);
  const mesh = await loadMesh(new Blob([text]));
  const model = await voxelize(mesh, { resolution: 16 });
  expect(model.volume / build(ball, 16).volume).toBeCloseTo(1, 4);
  expect(model.bounds.min.x).toBe(6e6 - 1);
  mesh.positions.set(ball.positions);
  expect((await voxelize(mesh, { resolution: 16 })).id).toBe(build(ball, 16).id);
});

test('triangles that have shrunk to a point or a line, however far away, change nothing', async () => {
  const [point, line] = [0, 1].map((length) => mapPoints(cube, ([x]) => [900 + length * x, -50, 0]));
  const painted = (mesh, isSurface) => ({
    ...mesh,
    materials: [{ color: 0xff0000 }, { color: 0x0000ff }],
    triangleMaterials: new Uint16Array(mesh.indices.length / 3).map((_, i) => Number(isSurface(i))),
  });
  const meshes = [painted(cube, () => true), painted(merge(point, cube, line), (i) => i >= 12 && i < 24)];
  const [alone, among] = await Promise.all(meshes.map((mesh) => voxelize(mesh, { resolution: 16 })));
  expect([among.volume, among.id]).toEqual([expect.closeTo(1, 2), alone.id]);
});

test('progress rises from 0 to 1', async () => {
  const fractions: number[] = [];
  await voxelize(ball, { resolution: 96, onProgress: (fraction) => fractions.push(fraction) });
  expect([fractions[0], fractions.at(-1)]).toEqual([0, 1]);
  expect(fractions).toEqual([...new Set(fractions)].sort((a, b) => a - b));
});

test('an exception in onProgress rejects the call', async () => {
  const onProgress = () => {
    throw new RangeError('from the listener');
  };
  await expect(voxelize(cube, { resolution: 8, onProgress })).rejects.toThrow('from the listener');
});

test('a signal cancels a job before it starts, while it waits and while it runs, and no other job', async () => {
  const aborted = failure('aborted', /cancelled/);
  await expect(voxelize(cube, { signal: AbortSignal.abort() })).rejects.toMatchObject(aborted);
  const [running, waiting] = [new AbortController(), new AbortController()];
  const first = voxelize(ball, { resolution: 1024, signal: running.signal, onProgress: () => running.abort() });
  const second = voxelize(ball, { resolution: 1024, signal: waiting.signal });
  const third = voxelize(cube, { resolution: 8 });
  waiting.abort();
  await Promise.all([first, second].map((job) => expect(job).rejects.toMatchObject(aborted)));
  expect((await third).volume).toBeCloseTo(1, 3);
});

describe('without a sound worker', () => {
  const job = { ...ball, resolution: 24, fill: 'solid', paint: null };
  const runOn = (runner, input, signal = undefined, report = () => undefined) =>
    runner.run('buildModel', [input], { signal, onProgress: report });
  const runnerOf = (create) => new TaskWorker(voxelizerService, loadKernel, create);
  const forbidden = () => {
    throw new Error('Workers are not allowed here');
  };

  test.each([forbidden, () => spawnWorker('throw new Error("no start")')])(
    'this thread does the work (%#)',
    async (create) => {
      const runner = runnerOf(create);
      const models = await Promise.all([0, 1].map(() => runOn(runner, job)));
      expect(models.map(({ id }) => id)).toEqual([build(ball, 24).id, build(ball, 24).id]);
    },
  );

  test('it can still be cancelled', async () => {
    const controller = new AbortController();
    const result = runOn(runnerOf(forbidden), { ...job, resolution: 512 }, controller.signal, () => controller.abort());
    await expect(result).rejects.toMatchObject({ code: 'aborted' });
  });

  test.each(['dies', 'falls silent'])('a worker that %s in mid-job is replaced, and the job is done', async (fault) => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => vi.useRealTimers());
    let jobs = 0;
    const before = (method, worker) => {
      if (method !== 'buildModel' || jobs++ > 0) return;
      if (fault === 'dies') worker.die();
      else vi.advanceTimersByTime(SILENCE_LIMIT_SECONDS * 1000);
    };
    const model = await runOn(
      runnerOf(() => new FakeWorker({ before, services: [voxelizerService] })),
      job,
    );
    expect([model.id, jobs]).toEqual([build(ball, 24).id, 2]);
  });
});

test('Node exits by itself afterwards', async () => {
  const command = [await programOf('test/voxelize/print-volume.ts')];
  expect(execFileSync(process.execPath, command, { cwd: root, encoding: 'utf8', timeout: 100_000 })).toMatch(
    /^6\.00$/m,
  );
});

const layers = merge(...Array.from({ length: 10 }, (_, i) => box([0, 0, i / 10], [1, 1, i / 10 + 0.05])));

test.each(
  [
    [null, {}, 'invalid-argument', /mesh must be an object/],
    [Promise.resolve(cube), {}, 'invalid-argument', /Await/],
    [{ positions: cube.positions }, {}, 'invalid-argument', /mesh\.indices must be a typed array/],
    [{ ...cube, indices: new Uint32Array(0) }, {}, 'invalid-argument', /no triangles/],
    [{ ...cube, indices: new Uint32Array(4) }, {}, 'invalid-argument', /multiple of 3/],
    [{ ...cube, indices: Uint32Array.of(0, 1, 8) }, {}, 'invalid-argument', /indices\[2\] is 8/],
    [{ ...cube, positions: cube.positions.with(4, Number.NaN) }, {}, 'invalid-argument', /positions\[4\].*NaN/],
    [{ ...cube, positions: new Float32Array(24) }, {}, 'invalid-argument', /no surface/],
    [
      meshOf(
        [
          [0, 0, 0],
          [1, 0, 0],
          [2, 0, 0],
        ],
        [[0, 1, 2]],
      ),
      {},
      'invalid-argument',
      /no surface/,
    ],
    [{ ...cube, indices: new Uint8Array(15_000_003) }, {}, 'limit', /5000001 triangles/],
    [cube, { resolution: 0 }, 'invalid-argument', /resolution/],
    [cube, { resolution: 2.5 }, 'invalid-argument', /resolution/],
    [cube, { resolution: Number.NaN }, 'invalid-argument', /resolution/],
    [cube, { resolution: 1025 }, 'limit', /1024/],
    [layers, { resolution: 1024 }, 'limit', /Use a resolution of 85\d/],
    [cube, { fill: 'hollow' }, 'invalid-argument', /fill/],
    [cube, { backend: {} }, 'invalid-argument', /backend/],
    [cube, { onProgress: 1 }, 'invalid-argument', /onProgress/],
    [cube, { signal: new AbortController() }, 'invalid-argument', /signal/],
  ].map(([mesh, options, code, message]) => ({ mesh, options, code, message })),
)('refuses with $code: $message', async ({ mesh, options, code, message }) => {
  await expect(voxelize(mesh, options)).rejects.toMatchObject(failure(code, message));
});
