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
import { verifyCommand } from '../../src/adapters/cli/verify-command.js';
import { applyChanges, digestOfAll, readStateRecord, stateRecord } from '../../src/terrain/save/records/records.js';
import { programOf } from '../support/programs.js';
import { at, dig } from '../support/worlds.js';
import { filesIn, reopen, temporaryDirectory, version1Log } from './support.js';

const noise = (length) => createHash('shake256', { outputLength: length }).digest();
const holesIn = (world) => [0, 1, 2, 3].filter((i) => world.densityAt(at(64 * i + 32, -32, 32)) > 0);

const SECOND_REGION = 'blocks/64/64/-64/0';

/** A fileStore that adds its writes to a list. */
function recorded(directory, writes) {
  const store = fileStore(directory);
  const open = async () => {
    const opened = await store.open();
    const write = async (changes) => {
      await opened.write(changes);
      writes.push({ changes: new Map(changes), end: statSync(join(directory, 'world.log')).size });
    };
    return { ...opened, write };
  };
  return { name: store.name, open };
}

/** The log of those writes, and where each ends. Version 1 held no index of the world, and no journal. */
function logOf(version, directory, writes) {
  if (version === 2) return { log: readFileSync(join(directory, 'world.log')), ends: writes.map(({ end }) => end) };
  const records = new Map();
  const batches = writes.map(({ changes }) => {
    const batch = new Map([...changes].filter(([key]) => !/^(index|journal)/.test(key)));
    applyChanges(records, batch);
    const { revision, id } = readStateRecord(batch.get('state'), '');
    return batch.set('state', stateRecord(revision, digestOfAll(records), id));
  });
  return { log: version1Log(batches), ends: batches.map((_, i) => version1Log(batches.slice(0, i + 1)).length) };
}

/** Four digs, each in a region and a write of its own. The first write holds the terrain too. */
async function storedLog(version = 2, data = Uint8Array.of(1)) {
  const source = await reopen({ terrain: { density: field.y } });
  await source.edit(dig(at(32, -32, 32), 3));
  source.setData('bag', data);
  const [directory, writes] = [temporaryDirectory(), []];
  const world = await reopen({ snapshot: await source.save(), store: recorded(directory, writes) });
  for (const i of [1, 2, 3]) {
    await world.edit(dig(at(64 * i + 32, -32, 32), 3));
    await world.flush();
  }
  await world.dispose();
  return { directory, writes, ...logOf(version, directory, writes) };
}

async function recover(log, ...options) {
  const [input, output, lines] = [temporaryDirectory(), temporaryDirectory(), []];
  writeFileSync(join(input, 'world.log'), log);
  await recoverCommand(parseCommand(['recover', input, '-o', output, ...options]), {
    print: (line) => lines.push(line),
  });
  expect(filesIn(input)).toEqual({ 'world.log': Buffer.from(log).toString('base64') });
  await verifyCommand({ input: output }, { print() {} });
  const world = await reopen({ store: fileStore(output) });
  const found = { revision: world.revision, holes: holesIn(world), bag: world.getData('bag')?.length };
  await world.dispose();
  return { ...found, report: lines.slice(1).join('\n') };
}

const WHOLE = { revision: 4, holes: [0, 1, 2, 3], bag: 1, report: 'Nothing was lost.' };
const zeroed = (log, from, length = 40) => Buffer.from(log).fill(0, from, from + length);
const inRecord = (log, key) => log.indexOf(key) + key.length + 30;
const testVersions = (name, run) => test.each([1, 2])(`version %i: ${name}`, run);

testVersions('a flipped bit anywhere, or a lost last byte, loses nothing', async (version) => {
  const { log, ends } = await storedLog(version);
  const inBatch = (start) => [0, 1, 3, 4, 6, 9, 10, 14, 18, 22, 24, 30, 150].map((offset) => start + offset);
  const inWorld = log.indexOf('world') + 40;
  for (const i of [
    0,
    8,
    15,
    26,
    ...inBatch(28),
    inWorld,
    ends[1] + 18,
    ends[2] + 90,
    ends[2] - 28,
    ends[2] - 60,
    log.length - 2,
  ]) {
    expect(await recover(log.with(i, log[i] ^ (1 << (i % 8)))), `byte ${i}`).toEqual(WHOLE);
  }
  expect(await recover(log.subarray(0, -1))).toEqual(WHOLE);
});

testVersions('a log that has lost its end gives the state before, and says so', async (version) => {
  const { log, ends } = await storedLog(version);
  for (const length of [ends[2], ends[2] + 100]) {
    const { report, ...found } = await recover(log.subarray(0, length));
    expect(found).toEqual({ revision: 3, holes: [0, 1, 2], bag: 1 });
    expect(report).toContain(`the last ${log.length - ends[2]} bytes`);
  }
});

testVersions('damage in the middle gives the state before it, or with --partial all the rest', async (version) => {
  const { log } = await storedLog(version);
  const damaged = zeroed(log, inRecord(log, SECOND_REGION));
  const { report, ...found } = await recover(damaged);
  expect(found).toEqual({ revision: 1, holes: [0], bag: 1 });
  expect(report).toMatch(/after revision 1, up to at least revision 4.*\(192, -64, 0\) to \(256, 0, 64\).*--partial/s);
  const partial = await recover(damaged, '--partial');
  expect(partial).toMatchObject({ revision: 4, holes: [0, 2, 3] });
  expect(partial.report.match(/ground from.*/g)).toEqual(['ground from (64, -64, 0) to (128, 0, 64).']);
});

testVersions('damage in a large first write costs only the record that it hits', async (version) => {
  const { log } = await storedLog(version, noise(150_000));
  expect(await recover(zeroed(log, 150))).toMatchObject({ holes: [1, 2, 3], bag: 150_000 });
  expect(await recover(zeroed(log, 70_000, 4096))).toEqual({
    ...WHOLE,
    bag: undefined,
    report: expect.stringContaining('the data "bag"'),
  });
  await expect(recover(zeroed(log, inRecord(log, 'world')))).rejects.toThrow('seed and the terrain is lost');
});

test('nothing is lost with a part of either index, a commit, or an old version of a record', async () => {
  const { log, ends } = await storedLog();
  for (const from of [
    log.lastIndexOf('KLGL'),
    log.lastIndexOf('KLGR', log.lastIndexOf('KLGR') - 1),
    ends[1] - 40,
    ends[2] - 60,
    inRecord(log, 'state') - 30,
  ]) {
    expect(await recover(zeroed(log, from)), `byte ${from}`).toEqual(WHOLE);
  }
});

test('a record that is lost with its key is named by the index', async () => {
  const { log, ends } = await storedLog();
  const { report, holes } = await recover(zeroed(log, ends[0], ends[1] - ends[0]), '--partial');
  expect([holes, report]).toEqual([[0, 2, 3], expect.stringContaining('ground from (64, -64, 0) to (128, 0, 64).')]);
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
async function recoverKilled(version, damage, partial) {
  const { directory, writes } = await storedLog();
  const world = await reopen({ store: recorded(directory, writes) });
  world.setData('spent', Uint8Array.of(1));
  await world.flush();
  world.on('edit', () => world.setData('gold', Uint8Array.of(9)));
  await world.edit([dig(at(930, -32, 32), 3), dig(at(99, -32, 32), 3)]);
  const [input, output, lines] = [temporaryDirectory(), temporaryDirectory(), []];
  cpSync(directory, input, { recursive: true });
  writeFileSync(join(input, 'world.log'), damage(logOf(version, input, writes).log));
  await recoverCommand({ input, output, partial }, { print: (line) => lines.push(line) });
  // The output's journal is in its log, from where a second recovery must take it.
  const again = temporaryDirectory();
  await recoverCommand({ input: output, output: again }, { print() {} });
  const found = await reopen({ store: fileStore(again) });
  const dug = [930, 101].filter((x) => found.densityAt(at(x, -32, 32)) > 0);
  const lost = lines.filter((line) => line.includes('journal')).map((line) => line.split('changes to the ')[1]);
  return { revision: found.revision, gold: found.getData('gold')?.[0], dug, lost };
}

const NEAR = 'ground from (64, -64, 0) to (128, 0, 64), at revision 5.';
const FAR = 'ground from (896, -64, 0) to (960, 0, 64), at revision 5.';
const GOLD = 'data "gold", at revision 5.';

testVersions('a journal behind a damaged region is reported, and --partial applies the rest', async (version) => {
  const damage = (log) => zeroed(log, inRecord(log, SECOND_REGION));
  expect(await recoverKilled(version, damage, false)).toEqual({ revision: 1, dug: [], lost: [NEAR, FAR, GOLD] });
  expect(await recoverKilled(version, damage, true)).toEqual({ revision: 5, gold: 9, dug: [930], lost: [NEAR] });
});

test.each([
  [1, 'the end of the log', (log) => log.subarray(0, -100), 4],
  [2, 'the end of the log', (log) => log.subarray(0, log.lastIndexOf('KLGR')), 4],
  [1, 'the key of a record', (log) => zeroed(log, log.indexOf(SECOND_REGION) - 1), 1],
])('version %i: without %s, --partial applies only the data of the journal', async (version, _, damage, revision) => {
  expect(await recoverKilled(version, damage, false)).toEqual({ revision, dug: [], lost: [NEAR, FAR, GOLD] });
  expect(await recoverKilled(version, damage, true)).toEqual({ revision: 5, gold: 9, dug: [], lost: [NEAR, FAR] });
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
