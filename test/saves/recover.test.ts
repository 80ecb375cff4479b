// `karst recover`, on logs that are damaged in each of their parts.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { field } from 'karst';
import { fileStore } from 'karst/node';
import { expect, test } from 'vitest';
import { parseCommand } from '../../src/adapters/cli/arguments.js';
import { recoverCommand } from '../../src/adapters/cli/recover-command.js';
import { programOf } from '../support/programs.js';
import { at, dig } from '../support/worlds.js';
import { filesIn, reopen, temporaryDirectory } from './support.js';

const noise = (length) => createHash('shake256', { outputLength: length }).digest();
const holesIn = (world) => [0, 1, 2, 3].filter((i) => world.densityAt(at(64 * i + 32, -32, 32)) > 0);

/** Four digs, each in a region and a batch of its own. The first batch holds the terrain too. */
async function storedLog(data = Uint8Array.of(1)) {
  const source = await reopen({ terrain: { density: field.y } });
  await source.edit(dig(at(32, -32, 32), 3));
  source.setData('bag', data);
  const directory = temporaryDirectory();
  const path = join(directory, 'world.log');
  const world = await reopen({ snapshot: await source.save(), store: fileStore(directory) });
  const ends = [statSync(path).size];
  for (const i of [1, 2, 3]) {
    await world.edit(dig(at(64 * i + 32, -32, 32), 3));
    await world.flush();
    ends.push(statSync(path).size);
  }
  await world.dispose();
  return { directory, log: readFileSync(path), ends };
}

async function recover(log, ...options) {
  const [input, output, lines] = [temporaryDirectory(), temporaryDirectory(), []];
  writeFileSync(join(input, 'world.log'), log);
  await recoverCommand(parseCommand(['recover', input, '-o', output, ...options]), {
    print: (line) => lines.push(line),
  });
  expect(filesIn(input)).toEqual({ 'world.log': Buffer.from(log).toString('base64') });
  const world = await reopen({ store: fileStore(output) });
  const found = { revision: world.revision, holes: holesIn(world), bag: world.getData('bag')?.length };
  await world.dispose();
  return { ...found, report: lines.slice(1).join('\n') };
}

const WHOLE = { revision: 4, holes: [0, 1, 2, 3], bag: 1, report: 'Nothing was lost.' };
const zeroed = (log, from, length = 40) => Buffer.from(log).fill(0, from, from + length);

test('a flipped bit anywhere, or a lost last byte, loses nothing', async () => {
  const { log, ends } = await storedLog();
  const inBatch = (start) => [0, 1, 4, 10, 14, 18, 22, 24, 30, 150].map((offset) => start + offset);
  const inWorld = log.indexOf('world') + 40;
  for (const i of [0, 8, 15, 26, ...inBatch(28), inWorld, ends[1] + 18, ends[2] + 90, log.length - 2]) {
    expect(await recover(log.with(i, log[i] ^ (1 << (i % 8)))), `byte ${i}`).toEqual(WHOLE);
  }
  expect(await recover(log.subarray(0, -1))).toEqual(WHOLE);
});

test('a log that has lost its end gives the state before, and says so', async () => {
  const { log, ends } = await storedLog();
  for (const length of [ends[2], ends[2] + 100]) {
    const { report, ...found } = await recover(log.subarray(0, length));
    expect(found).toEqual({ revision: 3, holes: [0, 1, 2], bag: 1 });
    expect(report).toContain(`the last ${log.length - ends[2]} bytes`);
  }
});

test('damage in the middle gives the state before it, or with --partial all the rest', async () => {
  const { log, ends } = await storedLog();
  const damaged = zeroed(log, ends[0] + 100);
  const { report, ...found } = await recover(damaged);
  expect(found).toEqual({ revision: 1, holes: [0], bag: 1 });
  expect(report).toMatch(/after revision 1, up to at least revision 4.*\(192, -64, 0\) to \(256, 0, 64\).*--partial/s);
  const partial = await recover(damaged, '--partial');
  expect(partial).toMatchObject({ revision: 4, holes: [0, 2, 3] });
  expect(partial.report.match(/ground from.*/g)).toEqual(['ground from (64, -64, 0) to (128, 0, 64).']);
});

test('damage in a large first batch costs only the record that it hits', async () => {
  const { log } = await storedLog(noise(150_000));
  expect(await recover(zeroed(log, 150))).toMatchObject({ holes: [1, 2, 3], bag: 150_000 });
  expect(await recover(zeroed(log, 70_000, 4096))).toEqual({
    ...WHOLE,
    bag: undefined,
    report: expect.stringContaining('the data "bag"'),
  });
  await expect(recover(zeroed(log, log.lastIndexOf('world') + 40))).rejects.toThrow('seed and the terrain is lost');
});

test('the journal of a killed process is recovered too', async () => {
  const { directory } = await storedLog();
  const [world, input, output] = [
    await reopen({ store: fileStore(directory) }),
    temporaryDirectory(),
    temporaryDirectory(),
  ];
  await world.edit(dig(at(0, 0, 0), 3));
  cpSync(directory, input, { recursive: true });
  writeFileSync(join(input, 'world.log'), readFileSync(join(input, 'world.log')).subarray(0, -1));
  await recoverCommand({ input, output }, { print() {} });
  expect(await (await reopen({ store: fileStore(output) })).checksum()).toBe(await world.checksum());
});

/** As a kill leaves it: revision 5 digs at x = 900 and in the region at x = 64, and sets "gold", in the journal only. */
async function recoverKilled(damage, partial) {
  const { directory, ends } = await storedLog();
  const world = await reopen({ store: fileStore(directory) });
  world.setData('spent', Uint8Array.of(1));
  await world.flush();
  world.on('edit', () => world.setData('gold', Uint8Array.of(9)));
  await world.edit([dig(at(930, -32, 32), 3), dig(at(99, -32, 32), 3)]);
  const [input, output, lines] = [temporaryDirectory(), temporaryDirectory(), []];
  cpSync(directory, input, { recursive: true });
  writeFileSync(join(input, 'world.log'), damage(readFileSync(join(input, 'world.log')), ends));
  await recoverCommand({ input, output, partial }, { print: (line) => lines.push(line) });
  const found = await reopen({ store: fileStore(output) });
  const dug = [930, 101].filter((x) => found.densityAt(at(x, -32, 32)) > 0);
  const lost = lines.filter((line) => line.includes('journal')).map((line) => line.split('changes to the ')[1]);
  return { revision: found.revision, gold: found.getData('gold')?.[0], dug, lost };
}

const NEAR = 'ground from (64, -64, 0) to (128, 0, 64), at revision 5.';
const FAR = 'ground from (896, -64, 0) to (960, 0, 64), at revision 5.';
const GOLD = 'data "gold", at revision 5.';

test('a journal behind a damaged region is reported, and --partial applies all of it but that region', async () => {
  const damage = (log, ends) => zeroed(log, ends[0] + 100);
  expect(await recoverKilled(damage, false)).toEqual({ revision: 1, dug: [], lost: [NEAR, FAR, GOLD] });
  expect(await recoverKilled(damage, true)).toEqual({ revision: 5, gold: 9, dug: [930], lost: [NEAR] });
});

test.each([
  ['the end of the log', (log) => log.subarray(0, -100), 4],
  ['the key of a record', (log, ends) => zeroed(log, ends[0] + 26), 1],
])('without %s, the journal is reported, and --partial applies only its data', async (_, damage, revision) => {
  expect(await recoverKilled(damage, false)).toEqual({ revision, dug: [], lost: [NEAR, FAR, GOLD] });
  expect(await recoverKilled(damage, true)).toEqual({ revision: 5, gold: 9, dug: [], lost: [NEAR, FAR] });
});

test('the command runs, and overwrites nothing', async () => {
  const [{ directory }, output] = [await storedLog(), temporaryDirectory()];
  const args = ['recover', directory, '-o', output];
  const { status, stdout } = spawnSync(process.execPath, [await programOf('src/adapters/cli/main.ts'), ...args], {
    encoding: 'utf8',
  });
  expect([status, stdout]).toEqual([0, expect.stringContaining(`Wrote revision 4 to ${output}.`)]);
  await expect(recoverCommand(parseCommand(args), {})).rejects.toThrow('is not empty');
  await expect(recoverCommand({ input: temporaryDirectory() }, {})).rejects.toThrow('has no world.log');
  expect(parseCommand(['recover', `${directory}/`]).output).toBe(`${directory}-recovered`);
  expect(() => parseCommand(['recover', directory, '-o', join(directory, 'new')])).toThrow('would change');
  expect(() => parseCommand(['recover', directory, '--fill', 'solid'])).toThrow('recover has no option --fill');
  expect(() => parseCommand(['voxelize', 'a.obj', '--partial'])).toThrow('voxelize has no option --partial');
});
