// The packed tarball, installed outside the checkout, as a game gets it.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { NodeIO } from '@gltf-transform/core';
import { decodeModel } from 'karst';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { boxOfVoxels, palette, voxFile } from './support/vox.js';

const root = fileURLToPath(new URL('../', import.meta.url));
const game = mkdtempSync(join(tmpdir(), 'karst-game-'));
const run = (command, args, cwd = game) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe', timeout: 100_000 });
const firstExample = (page) => readFileSync(join(root, page), 'utf8').match(/```ts\n(.*?)```/s)[1];

function runModule(source) {
  writeFileSync(join(game, 'main.js'), source);
  return run(process.execPath, ['main.js']).trim();
}

beforeAll(() => {
  run('npm', ['pack', '--pack-destination', game], root);
  const [tarball] = readdirSync(game);
  writeFileSync(join(game, 'package.json'), '{ "type": "module", "private": true }');
  run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', `./${tarball}`]);
  const corners = ['-1 0 -1', '1 0 -1', '0 0 2', '-1 1 -1', '1 1 -1', '0 1 2'].map((corner) => `v ${corner}`);
  const faces = ['f 1 2 3', 'f 4 6 5', 'f 1 4 5 2', 'f 2 5 6 3', 'f 3 6 4 1'];
  writeFileSync(join(game, 'prism.obj'), [...corners, ...faces].join('\n'));
});
afterAll(() => rmSync(game, { recursive: true }));

test("the manual's first example runs in Node, without three.js", () => {
  expect(readdirSync(join(game, 'node_modules'))).not.toContain('three');
  expect(runModule(firstExample('docs/api.md'))).toBe('15.0 true');
});

test('an OBJ file is stamped through karst/worker, and Node exits without dispose', () => {
  writeFileSync(join(game, 'worker.js'), "import 'karst/worker';");
  const height = runModule(`
    import { Worker } from 'node:worker_threads';
    import { createWalker, createWorld, terrains } from 'karst';
    import { loadMesh, voxelize } from 'karst/voxelize';
    const world = await createWorld({ terrain: terrains.flat(), createWorker: () => new Worker('./worker.js') });
    const model = await voxelize(await loadMesh('prism.obj'));
    await world.edit({ type: 'build', shape: { type: 'model', model, position: { x: 0, y: 0, z: 0 }, scale: 20 } });
    const walker = createWalker(world, { position: { x: 0, y: 40, z: 0 } });
    walker.step(5, { velocity: { x: 0, y: 0, z: 0 } });
    console.log(walker.position.y);`);
  expect(Math.abs(height - 20)).toBeLessThan(0.05);
});

test("the types check the manual's examples, and catch a mistake", () => {
  mkdirSync(join(game, 'node_modules/@types'), { recursive: true });
  symlinkSync(join(root, 'node_modules/@types/three'), join(game, 'node_modules/@types/three'), 'junction');
  const sources = {
    'readme.ts': firstExample('README.md'),
    'api.ts': firstExample('docs/api.md'),
    'terrain.ts': firstExample('docs/terrain.md'),
    'mistake.ts': `
      import { createWorld } from 'karst';
      import { createTerrainMaterial } from 'karst/three/tsl';
      import { voxelize } from 'karst/voxelize';
      // @ts-expect-error
      createWorld({ seed: 'one' });
      // @ts-expect-error
      createTerrainMaterial(1);
      // @ts-expect-error
      voxelize('statue.obj');`,
  };
  for (const [name, source] of Object.entries(sources)) writeFileSync(join(game, name), source);
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2022'];
  expect(
    run(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), ...flags, ...Object.keys(sources)]),
  ).toBe('');
});

describe('the karst command', () => {
  const karst = (...args) => spawnSync(join(game, 'node_modules/.bin/karst'), args, { cwd: game, encoding: 'utf8' });
  const modelIn = (name) => decodeModel(readFileSync(join(game, name)));

  test('writes a model, with progress and a summary', () => {
    const { status, stdout, stderr } = karst('voxelize', 'prism.obj', '--resolution', '48');
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(/Voxelizing: 100%\nprism.obj: 32 × 16 × 48 voxels.*\nWrote prism.karst/);
    expect(modelIn('prism.karst').volume).toBeCloseTo(3, 1);
  });

  test('takes a fill, seeds and an up axis', () => {
    expect(karst('voxelize', 'prism.obj', '-q', '--fill', 'shell', '--up', 'Z', '-o', 'shell.karst').stdout).toBe('');
    expect(modelIn('shell.karst').volume).toBeLessThan(2);
    expect(modelIn('shell.karst').bounds.max.y).toBeCloseTo(2, 0);
    karst('voxelize', 'prism.obj', '--seed', '-0.1,0.5,0', '-o', 'seeded.karst');
    expect(modelIn('seeded.karst').volume).toBeGreaterThan(2.9);
  });

  test('writes a coloured GLB', async () => {
    writeFileSync(join(game, 'my brick.vox'), voxFile(boxOfVoxels([4, 5, 6]), palette([255, 128, 0])));
    expect(karst('voxelize', 'my brick.vox', '-o', 'brick.GLB').status).toBe(0);
    const document = await new NodeIO().readBinary(readFileSync(join(game, 'brick.GLB')));
    const [primitive] = document.getRoot().listMeshes()[0].listPrimitives();
    expect(primitive.getIndices().getCount()).toBe(36);
    expect(primitive.getAttribute('POSITION').getMax([])).toEqual([4, 5, 6]);
    expect(primitive.getAttribute('COLOR_0').getElement(0, [])).toEqual([1, expect.closeTo(0.216, 3), 0, 1]);
  });

  test('has help', () => {
    expect(karst('--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('--resolution') });
  });

  test.each([
    [1, 'missing.obj could not be read', ['voxelize', 'missing.obj', '-o', 'kept.karst']],
    [1, 'package.json', ['voxelize', 'package.json', '-o', 'kept.karst']],
    [1, 'no/folder.karst could not be written', ['voxelize', 'prism.obj', '-o', 'no/folder.karst']],
    [2, '--resolution', ['voxelize', 'prism.obj', '--resolution', '99999']],
    [2, '--colour', ['voxelize', 'prism.obj', '--colour']],
    [2, 'overwrite', ['voxelize', 'kept.karst']],
    [2, '.karst, .glb', ['voxelize', 'prism.obj', '-o', 'prism.stl']],
    [2, 'command', []],
  ])('fails with status %d and one line, and keeps what was there: %s', (status, cause, args) => {
    writeFileSync(join(game, 'kept.karst'), 'precious');
    const result = karst(...args);
    expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(/^karst: [^\n]+\n$/) });
    expect(result.stderr).toContain(cause);
    expect(readFileSync(join(game, 'kept.karst'), 'utf8')).toBe('precious');
  });
});
