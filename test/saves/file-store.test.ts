import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import {
  cpSync,
  existsSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { createWorld, field } from 'karst';
import { fileStore } from 'karst/node';
import { afterEach, expect, test, vi } from 'vitest';
import { programOf } from '../support/programs.js';
import { expectRefusal } from '../support/refusal.js';
import { at, dig, ORIGIN, openWorld } from '../support/worlds.js';
import { stepOf, terrain } from './digger-steps.js';
import { filesIn, reopen, temporaryDirectory } from './support.js';

// Each write to a file stores at most half of what it is given, as it may, and `disk.afterWrite` hears of it.
const disk = vi.hoisted(() => ({ afterWrite: null, calls: [] }));
vi.mock('node:fs/promises', async (original) => {
  const fs = await original();
  async function open(...args) {
    const file = await fs.open(...args);
    const write = file.write.bind(file);
    file.write = async (bytes, offset, length, position) => {
      const result = await write(bytes, offset, length > 200 ? length >> 1 : length, position);
      disk.calls.push(position === 0 ? 'header' : 'batch');
      disk.afterWrite?.();
      return result;
    };
    const datasync = file.datasync.bind(file);
    file.datasync = () => datasync().then(() => disk.calls.push('sync'));
    return file;
  }
  return { ...fs, open };
});
afterEach(() => {
  disk.afterWrite = null;
});

async function storedWorld() {
  const directory = join(temporaryDirectory(), 'my saves', 'world 1');
  const world = await openWorld(field.y, { store: fileStore(directory) });
  await world.edit(dig(ORIGIN, 5));
  await world.flush();
  return { world, directory, log: join(directory, 'world.log') };
}

test('an edit that has resolved outlives its process, whole and with its data, and no lock does', async () => {
  const args = [await programOf('test/saves/digger.ts'), temporaryDirectory()];
  const ends = execFileSync(process.execPath, args, { encoding: 'utf8' }).trim().split('\n').map(JSON.parse);
  expect([ends.length, ends[0].rival]).toEqual([7, 'store-locked']);
  const replay = await reopen({ terrain });
  for (const { ending, resolved, revision, checksum, count, note } of ends) {
    expect(ending === 'killed' ? [resolved, resolved + 1] : [resolved], ending).toContain(revision);
    expect(count, ending).toBe(String(revision));
    if (ending !== 'killed') expect(note).toBe(ending);
    while (replay.revision < revision) await replay.edit(stepOf(replay.revision));
    expect(checksum, ending).toBe(await replay.checksum());
  }
});

test('the files open at every moment of a write, and of a compaction', async () => {
  const directory = temporaryDirectory();
  const world = await reopen({ terrain, store: fileStore(directory) });
  const [moments, sums] = [[], [await world.checksum()]];
  let flushed = 0;
  disk.afterWrite = () => moments.push({ flushed, files: filesIn(directory) });
  for (let i = 0; i < 5; i++) {
    await world.edit(stepOf(i));
    if (i === 2 || i === 3) world.setData('noise', i === 2 ? randomBytes(300_000) : null);
    await world.flush();
    sums[++flushed] = await world.checksum();
  }
  await vi.waitUntil(() => statSync(join(directory, 'world.log')).size < 100_000, 60_000);
  disk.afterWrite = null;
  expect(moments.filter(({ flushed, files }) => flushed > 0 && 'world.log.new' in files).length).toBeGreaterThan(2);
  expect(statSync(join(directory, 'world.log')).size).toBeLessThan(10_000);

  for (const { flushed, files } of moments) {
    const copy = temporaryDirectory();
    for (const name in files) if (!name.startsWith('lock')) writeFileSync(join(copy, name), files[name], 'base64');
    const survivor = await reopen({ terrain, store: fileStore(copy) });
    expect([flushed, flushed + 1]).toContain(survivor.revision);
    expect(await survivor.checksum()).toBe(sums[survivor.revision]);
    await survivor.edit(dig(ORIGIN, 2));
    await survivor.dispose();
    expect((await reopen({ store: fileStore(copy) })).revision).toBe(survivor.revision);
  }
});

test('against a power cut, a batch is synced before its header, and that before flush resolves', async () => {
  const { world } = await storedWorld();
  disk.calls = [];
  await world.edit(dig(at(50, 0, 0), 5));
  await world.flush();
  expect(disk.calls.join(' ')).toMatch(/^(batch )+sync header sync$/);
});

test('a full disk loses nothing once it has room again', async () => {
  const { world, directory } = await storedWorld();
  world.on('error', () => {});
  disk.afterWrite = () => {
    throw new Error('ENOSPC: no space left on device');
  };
  await world.edit(dig(at(50, 0, 0), 5));
  await expectRefusal(() => world.flush(), 'store-failed', `"${directory}" could not be written: ENOSPC`);
  disk.afterWrite = null;
  const sum = await world.checksum();
  await world.dispose();
  expect(await (await reopen({ store: fileStore(directory) })).checksum()).toBe(sum);
});

test('a small edit appends a little to a large world', async () => {
  const { world, log } = await storedWorld();
  await world.edit(Array.from({ length: 60 }, (_, i) => dig(at(70 * i, -32.3, 32), 9)));
  await world.flush();
  const before = statSync(log).size;
  await world.edit(dig(at(-32, -32, 32), 3));
  await world.flush();
  expect(statSync(log).size - before).toBeLessThan(before / 20);
});

test('a second writer is refused by name, however it spells the path', async () => {
  const { world, directory } = await storedWorld();
  const before = filesIn(directory);
  await expectRefusal(() => createWorld({ store: fileStore(`${directory}/../world 1/`) }), 'store-locked', directory);
  expect(filesIn(directory)).toEqual(before);
  world.dispose();
  expect((await reopen({ store: fileStore(directory) })).revision).toBe(1);
});

test('a copy of an open store opens, while a link to it or the moved store is still locked', async () => {
  const { world, directory } = await storedWorld();
  await world.edit(dig(at(50, 0, 0), 5));
  cpSync(directory, `${directory} copy`, { recursive: true });
  const copy = await reopen({ store: fileStore(`${directory} copy`) });
  expect([copy.revision, await copy.checksum()]).toEqual([2, await world.checksum()]);
  await world.flush();
  symlinkSync(directory, `${directory} link`, 'junction');
  expect(await fileStore(`${directory} link`).open()).toBeNull();
  renameSync(directory, `${directory} moved`);
  expect(await fileStore(`${directory} moved`).open()).toBeNull();
});

test('a lock from another machine holds until it has gone untouched for 30 seconds', async () => {
  const directory = temporaryDirectory();
  const lock = join(directory, 'lock.elsewhere.7.7.a');
  writeFileSync(lock, '');
  expect(await fileStore(directory).open()).toBeNull();
  utimesSync(lock, new Date(), new Date(Date.now() - 31_000));
  await (await fileStore(directory).open()).close();
  expect(filesIn(directory)).toEqual({});
});

test('a log that another writer has changed is left as it is', async () => {
  const [{ world, log }, rival] = [await storedWorld(), await storedWorld()];
  await rival.world.edit(dig(at(50, 0, 0), 5));
  await rival.world.dispose();
  const [ours, theirs] = [readFileSync(log), readFileSync(rival.log)];
  writeFileSync(log, theirs);
  world.on('error', () => {});
  await world.edit(dig(at(-50, 0, 0), 5));
  await expectRefusal(() => world.flush(), 'store-failed', 'another writer has changed it');
  expect(readFileSync(log)).toEqual(theirs);
  writeFileSync(log, ours);
});

test('a damaged, newer or foreign file is refused by name, and left as it is', async () => {
  const { world, directory, log } = await storedWorld();
  await world.edit(dig(at(50, 0, 0), 5));
  await world.dispose();
  const sound = readFileSync(log);
  const flipped = (i) => sound.with(i, sound[i] ^ 16);
  for (const [bytes, code, cause] of [
    ...[14, 26, sound.indexOf('world') + 30, sound.length - 60, sound.length - 30].map((i) => [
      flipped(i),
      'invalid-file',
      `${log} is`,
    ]),
    ...[0, 28, sound.length - 1].map((length) => [sound.subarray(0, length), 'invalid-file', `${log} is damaged`]),
    [sound.with(8, 3), 'unsupported', `${log} is in version 3`],
    [Buffer.from('12:00 the server has started, and all is well'), 'invalid-file', `${log} is not a karst store`],
  ]) {
    writeFileSync(log, bytes);
    await expectRefusal(() => createWorld({ workers: 0, store: fileStore(directory) }), code, cause);
    await expectRefusal(() => createWorld({ workers: 0, store: fileStore(directory) }), code, 'karst recover');
    expect(filesIn(directory)).toEqual({ 'world.log': Buffer.from(bytes).toString('base64') });
  }
});

test('a path that is a file, or no path, is refused', async () => {
  const { log } = await storedWorld();
  await expectRefusal(() => createWorld({ store: fileStore(log) }), 'store-failed', log);
  await expectRefusal(() => fileStore(''), 'invalid-argument', 'directory');
  expect(existsSync(log)).toBe(true);
});
