import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryDirectory } from '../saves/support.js';
import { box, toObj } from '../support/meshes.js';
import { programOf } from '../support/programs.js';

test('the command writes its file when nobody reads its output any more', async () => {
  const folder = temporaryDirectory();
  writeFileSync(join(folder, 'cube.obj'), toObj(box([0, 0, 0], [1, 1, 1])));
  const args = [await programOf('src/adapters/cli/main.ts'), 'voxelize', join(folder, 'cube.obj'), '-r', '8'];
  const command = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  command.stdout.destroy();
  const [status] = await once(command, 'exit');
  expect([status, readdirSync(folder).sort()]).toEqual([0, ['cube.karst', 'cube.obj']]);
});
