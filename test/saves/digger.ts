// `digger.ts DIRECTORY`: starts a digging process again and again, kills it, and prints what each kill left.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createWorld } from 'karst';
import { fileStore } from 'karst/node';
import { stepOf, terrain } from './digger-steps.js';

const KILLS = 8;
const [, script, directory, isChild] = process.argv;
const open = () => createWorld({ workers: 0, terrain, store: fileStore(directory) });

if (isChild) {
  const world = await open();
  for (;;) {
    const { revision } = await world.edit(stepOf(world.revision));
    await world.flush();
    writeSync(1, `${revision}\n`);
  }
}

for (let kill = 0; kill < KILLS; kill++) {
  const child = spawn(process.execPath, [script, directory, 'child'], { stdio: ['ignore', 'pipe', 'inherit'] });
  let output = '';
  child.stdout.on('data', (text) => {
    output += text;
  });
  await once(child.stdout, 'data');
  const rival = kill === 0 ? await open().catch((error) => error.code) : undefined;
  await sleep(37 * kill);
  child.kill('SIGKILL');
  await once(child, 'close');
  const world = await open();
  const flushed = Number(output.trim().split('\n').at(-1));
  console.log(JSON.stringify({ flushed, rival, revision: world.revision, checksum: await world.checksum() }));
  await world.dispose();
}
