import { decodeEdits, encodeEdits, field } from 'karst';
import { expect, test } from 'vitest';
import { writeRestore } from '../../src/terrain/edit/encoding/restore.js';
import { noYields } from '../../src/terrain/edit/yields/yields.js';
import { ballVolume, expectWithin, randomEdit, total } from '../support/edits.js';
import { FakeWorker } from '../support/fake-workers.js';
import { seededRandom } from '../support/meshes.js';
import { expectRefusal } from '../support/refusal.js';
import { fingerprints } from '../support/surface.js';
import { asteroid, at, build, dig, groundAt, look, ORIGIN, openWorld, sphere } from '../support/worlds.js';

const { y } = field;

test.each([1, 2])('undo and redo are exact, report their yields, show, and replicate (seed %i)', async (seed) => {
  const [world, replica] = await Promise.all([openWorld(asteroid(16), { workers: seed - 1 }), openWorld(asteroid(16))]);
  world.on('edit', ({ edits }) => replica.edit(decodeEdits(encodeEdits(edits)), { undo: false }));
  world.addViewer({ position: ORIGIN, viewDistance: 60, detailDistance: 60 });
  const shown = () => world.idle().then(() => fingerprints(world.chunks()));
  const [random, pristine] = [seededRandom(seed), await shown()];
  const [checksums, results] = [[await world.checksum()], []];
  for (let i = 0; i < 24; i++) {
    results.push(await world.edit(i % 5 ? randomEdit(random) : [randomEdit(random), randomEdit(random)]));
    checksums.push(await world.checksum());
  }
  const edited = await shown();
  for (let i = 23; i >= 0; i--) {
    const undone = await world.undo();
    expect(await world.checksum()).toBe(checksums[i]);
    expect([undone.removed, undone.added]).toEqual([results[i].added, results[i].removed]);
  }
  expect([await world.undo(), await shown(), await replica.checksum()]).toEqual([null, pristine, checksums[0]]);
  for (let i = 0; i < 24; i++) {
    expect((await world.redo()).removed).toEqual(results[i].removed);
    expect(await replica.checksum()).toBe(checksums[i + 1]);
  }
  expect([await world.redo(), await shown(), world.revision, replica.revision]).toEqual([null, edited, 72, 72]);
});

test('edits with one key are one step, until another edit or an undo comes between', async () => {
  const world = await openWorld(y);
  const empty = await world.checksum();
  let mined = 0;
  for (let i = 0; i < 30; i++) mined += (await world.edit(dig(at(i, -1, 0), 3), { undo: 'a' })).removed[0];
  const stroke = await world.checksum();
  await world.edit(dig(at(0, 0, 20), 3), { undo: 'b' });
  await world.edit(dig(at(0, 0, 40), 3), { undo: 'a' });
  await world.undo();
  await world.edit(dig(at(0, 0, 60), 3), { undo: 'b' });
  expect(await world.redo()).toBeNull();
  await world.undo();
  await world.undo();
  expect(await world.checksum()).toBe(stroke);
  const { added, bounds } = await world.undo();
  expect([await world.checksum(), added[0]]).toEqual([empty, mined]);
  expect([bounds.min.x < -3, bounds.max.x > 32, bounds.max.z < 9]).toEqual([true, true, true]);
});

test("an undo leaves another player's edits, also those in the same block or in the same hole", async () => {
  const [world, alone, replica] = await Promise.all([y, y, y].map((density) => openWorld(density)));
  world.on('edit', ({ edits }) => replica.edit(edits));
  await world.edit(dig(at(2, -8, 2), 1.5), { undo: 'stroke' });
  for (const each of [world, alone]) await each.edit(dig(at(12, -8, 12), 2), { undo: false });
  await world.edit(dig(at(3, -8, 2), 1.5), { undo: 'stroke' });
  await world.undo();
  expect([await world.checksum(), await world.undo()]).toEqual([await alone.checksum(), null]);

  await world.edit(dig(at(50, 0, 0), 8));
  await world.edit(build(at(50, 0, 0), 3, 4), { undo: false });
  const { added } = await world.undo();
  expectWithin(total(added), (ballVolume(8) - ballVolume(3)) / 2, 0.03);
  expect([groundAt(world, 50, 0).y, groundAt(world, 54, 0).y]).toEqual([expect.closeTo(3, 1), expect.closeTo(0, 1)]);
  expect([world.materialAt(at(50, -1, 0)), await replica.checksum()]).toEqual([4, await world.checksum()]);
});

test("another player's edit leaves the redo stack alone", async () => {
  const world = await openWorld(y);
  await world.edit(dig(ORIGIN, 3));
  await world.undo();
  await world.edit(dig(at(40, 0, 0), 3), { undo: false });
  await world.redo();
  expect(groundAt(world, 0, 0).y).toBeCloseTo(-3, 1);
});

test('a restore yields only the first time, and is refused by a world that lacks its material', async () => {
  const terrain = { density: y, materials: [{ name: 'clay', color: 0 }] };
  const [world, poorer] = await Promise.all([openWorld(y), openWorld(y, { terrain })]);
  await world.edit(build(ORIGIN, 3, 4));
  const { edits } = await world.undo();
  expect((await world.edit(edits)).removed).toEqual({});
  await expectRefusal(() => poorer.edit(edits), 'invalid-file', 'edit[0].data');
});

test('calls take effect in order without being awaited, while workers die', async () => {
  let calls = 0;
  const before = (method, worker) => method !== 'start' && ++calls % 3 === 0 && worker.die();
  const world = await openWorld(y, { workers: 1, createWorker: () => new FakeWorker({ before }) });
  const [empty, , dug, snapshot, , undone, , redone, nothing] = await Promise.all([
    world.checksum(),
    world.edit(dig(ORIGIN, 4)),
    world.checksum(),
    world.save(),
    world.undo(),
    world.checksum(),
    world.redo(),
    world.checksum(),
    world.redo(),
  ]);
  expect([undone, redone, nothing, dug === empty]).toEqual([empty, dug, null, false]);
  expect(await (await openWorld(y, { snapshot })).checksum()).toBe(dug);
});

test('the history keeps within its memory, newest steps first, and by default holds hundreds', async () => {
  const countUndos = async (options, edits, key?) => {
    const world = await openWorld(y, options);
    for (let i = 0; i < edits; i++) world.edit(dig(at(16 * i, 0, 0), 2), { undo: key });
    let count = 0;
    while (await world.undo()) count++;
    expect(groundAt(world, 16 * (edits - 1), 0).y).toBeCloseTo(count > 0 ? 0 : -2, 1);
    return count;
  };
  expect(await countUndos({}, 300)).toBe(300);
  // Each step holds eight new blocks of 8 kB and four old ones, and up to a quarter more for the paths to them.
  expect([8, 9, 10]).toContain(await countUndos({ undoMemory: 1e6 }, 30));
  expect(await countUndos({ undoMemory: 0 }, 3)).toBe(0);
  expect(await countUndos({ undoMemory: 3e5 }, 30, 'too long')).toBe(0);
});

test('a large edit, with its uniform cubes, is undone exactly', async () => {
  const world = await openWorld(y);
  await world.edit(build(at(5, -9, 5), 4, 2));
  const [checksum, chunks] = [await world.checksum(), fingerprints(await look(world, ORIGIN, 200, 16))];
  world.addViewer({ position: ORIGIN, viewDistance: 200, detailDistance: 16 });
  await world.edit([dig(at(0, -20, 0), 70), { type: 'paint', shape: sphere(at(0, -90, 0), 60), material: 3 }]);
  await world.idle();
  await world.undo();
  await world.idle();
  expect([await world.checksum(), fingerprints(world.chunks())]).toEqual([checksum, chunks]);
});

test('a restore that fills all of space neither hangs nor is beyond undoing', async () => {
  const world = await openWorld(y);
  world.addViewer({ position: ORIGIN, viewDistance: 50, detailDistance: 16 });
  await world.idle();
  const data = writeRestore({ overlay: { distances: -24576, materials: 1 }, yields: noYields() });
  await world.edit({ type: 'restore', data });
  await world.idle();
  expect([...world.chunks()]).toEqual([]);
  await world.undo();
  expect(groundAt(world, 0, 0).y).toBeCloseTo(0, 1);
});

test('bad options are refused', async () => {
  const world = await openWorld(y);
  await expectRefusal(() => world.edit(dig(ORIGIN, 1), { undo: true }), 'invalid-argument', 'options.undo');
  await expectRefusal(() => openWorld(y, { undoMemory: -1 }), 'invalid-argument', 'undoMemory');
});
