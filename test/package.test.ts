// The packed tarball, installed outside the checkout, as a game gets it.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';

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
});
afterAll(() => rmSync(game, { recursive: true }));

test("the manual's first example runs in Node, without three.js", () => {
  expect(readdirSync(join(game, 'node_modules'))).not.toContain('three');
  expect(runModule(firstExample('docs/api.md'))).toBe('15.0 true');
});

test('an OBJ file is stamped through karst/worker, and Node exits without dispose', () => {
  writeFileSync(join(game, 'worker.js'), "import 'karst/worker';");
  const corners = ['-1 0 -1', '1 0 -1', '0 0 2', '-1 1 -1', '1 1 -1', '0 1 2'].map((corner) => `v ${corner}`);
  const faces = ['f 1 2 3', 'f 4 6 5', 'f 1 4 5 2', 'f 2 5 6 3', 'f 3 6 4 1'];
  writeFileSync(join(game, 'prism.obj'), [...corners, ...faces].join('\n'));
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
