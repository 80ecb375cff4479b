// `digger.ts DIRECTORY`: starts a digging process again and again, ends it in various ways, and prints what is left.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createWorld } from 'karst';
import { fileStore } from 'karst/node';
import { stepOf, terrain } from './digger-steps.js';

const ENDINGS = ['killed', 'SIGKILL', 'SIGTERM', 'exit', 'exit listener', 'killed', 'killed'];
const [, script, directory, childEnding] = process.argv;
const open = () => createWorld({ workers: 0, terrain, store: fileStore(directory) });

if (childEnding) {
  const world = await open();
  const note = () => world.setData('note', Buffer.from(childEnding));
  world.on('edit', ({ revision }) => world.setData('count', Buffer.from(String(revision))));
  for (let i = 0; i < 5 || childEnding === 'killed'; i++) {
    const { revision } = await world.edit(stepOf(world.revision));
    writeSync(1, `${revision}\n`);
    if (childEnding === 'killed' && i % 4 === 3) void world.flush();
  }
  if (childEnding === 'exit listener') process.on('exit', note);
  else note();
  if (childEnding.startsWith('exit')) process.exit();
  await null;
  process.kill(process.pid, childEnding);
  for (;;);
}

for (const [round, ending] of ENDINGS.entries()) {
  const child = spawn(process.execPath, [script, directory, ending], { stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  let output = '';
  child.stdout.on('data', (text) => {
    output += text;
  });
  await once(child.stdout, 'data');
  if (round === 0) child.kill('SIGSTOP');
  const rival = round === 0 ? await open().catch((error) => error.code) : undefined;
  if (ending === 'killed') await sleep(17 * round).then(() => child.kill('SIGKILL'));
  await closed;
  const world = await open();
  const resolved = Number(output.trim().split('\n').at(-1));
  const [count, note] = ['count', 'note'].map((name) => Buffer.from(world.getData(name) ?? []).toString());
  const checksum = await world.checksum();
  console.log(JSON.stringify({ ending, resolved, rival, revision: world.revision, checksum, count, note }));
  await world.dispose();
}
