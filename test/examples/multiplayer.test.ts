import { Client } from 'colyseus.js';
import { createWorld, decodeEdits, encodeEdits, encodeModel } from 'karst';
import { voxelize } from 'karst/voxelize';
import { TorusKnotGeometry } from 'three';
import { afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { ROOM } from '../../demo/examples/multiplayer/protocol.js';
import { SPAWN, TERRAIN } from '../../demo/examples/multiplayer/site.js';
import { writeRestore } from '../../src/terrain/edit/encoding/restore.js';
import { noYields } from '../../src/terrain/edit/yields/yields.js';
import { TO_FIELD, UNTOUCHED } from '../../src/volume/block.js';
import { openQuarry } from './quarry.js';

const sphere = (x, y, z, radius = 3) => ({ type: 'sphere', center: { x, y, z }, radius });
const dig = (...at) => ({ type: 'dig', shape: sphere(...at) });
const build = (...at) => ({ type: 'build', shape: sphere(...at), material: 4 });
const place = (model, x, more = {}) => ({
  type: 'build',
  shape: { type: 'model', model, position: { x, y: 8, z: 0 }, rotation: { x: 0.1, y: 0.7, z: 0.2, w: 0.6 }, ...more },
});

const knotOf = (radius, resolution) => {
  const { attributes, index } = new TorusKnotGeometry(radius, 0.9, 48, 6);
  return voxelize({ positions: attributes.position.array, indices: new Uint32Array(index.array) }, { resolution });
};
let knot: Awaited<ReturnType<typeof voxelize>>;
let smallKnot: typeof knot;
beforeAll(async () => {
  knot = await knotOf(2.4, 40);
  smallKnot = await knotOf(2, 12);
});

// The rate limit's clock moves only when a test moves it.
beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

test('two clients who dig and build at once agree with the server, also after its undo and redo', async () => {
  const { world, join, expectAgreement } = await openQuarry();
  const [digger, builder] = await Promise.all([join(), join()]);
  const applied = [];
  world.on('edit', ({ edits }) => applied.push(edits[0].type));
  // They overlap, so the order matters.
  const work = async (game, edit) => {
    for (let i = 0; i < 15; i++) expect(await game.request(edit(i / 3, -1, Math.sin(i)))).toBeNull();
  };
  await Promise.all([work(digger, dig), work(builder, build)]);
  expect(applied).toHaveLength(30);
  expect(applied.join()).toContain('dig,build,');
  expect(applied.join()).toContain('build,dig,');
  await expectAgreement(digger, builder);

  const before = await world.checksum();
  await digger.request(dig(-20, -4, 0));
  await expectAgreement(digger, builder);
  expect(builder.world.densityAt({ x: -20, y: -5, z: 0 })).toBeGreaterThan(0);
  await world.undo();
  await expectAgreement(digger, builder);
  expect(await builder.world.checksum()).toBe(before);
  await world.redo();
  await expectAgreement(digger, builder);
});

test('a late joiner loses nothing that is done while its snapshot is made, sent and opened', async () => {
  const { world, join, expectAgreement } = await openQuarry();
  const early = await join();
  await early.request(place(knot, -10));

  const save = world.save.bind(world);
  vi.spyOn(world, 'save').mockImplementation(async (options) => {
    // Both in the snapshot and in a broadcast, which alone brings the model.
    expect(await early.request(place(smallKnot, 10))).toBeNull();
    const snapshot = await save(options);
    expect(await early.request(dig(0, -3, 20))).toBeNull();
    return snapshot;
  });
  let late: typeof early | undefined;
  const joining = join().then((game) => (late = game));
  for (let i = 0; !late && i < 500; i++) {
    vi.advanceTimersByTime(200);
    expect(await early.request(dig(30 * Math.sin(i), -2, 10 * Math.cos(i / 3)))).toBeNull();
  }
  await joining;
  // Each names its model by id.
  expect(await early.request(place(knot, 20))).toBeNull();
  expect(await early.request(place(smallKnot, -20))).toBeNull();
  expect(await late.request(dig(20, 8, 0))).toBeNull();
  await expectAgreement(early, late);
});

test('a prop crosses each wire once', async () => {
  const { joinMetered, expectAgreement } = await openQuarry();
  const size = encodeModel(knot).length;
  expect(size).toBeGreaterThan(10_000);
  const [owner, other] = [await joinMetered(), await joinMetered()];
  for (const [i, game] of [owner, owner, other, owner, other].entries()) {
    expect(await game.request(place(knot, 10 * i - 20))).toBeNull();
  }
  await expectAgreement(owner, other);
  const copies = ({ bytes }) => [bytes.up, bytes.down].map((count) => Math.floor(count / size));
  expect([owner, other].map(copies)).toEqual([
    [1, 1],
    [0, 1],
  ]);
});

test("a joiner gets neither the server's data nor the models that it merged", async () => {
  const { world, join, joinMetered, expectAgreement } = await openQuarry();
  world.setData('accounts', Uint8Array.of(1, 2, 3));
  const early = await join();
  // As destruction merges a piece. At this scale the snapshot is smaller than the model.
  await world.edit(place(knot, 0, { scale: 0.5 }));
  const late = await joinMetered();
  expect(late.world.getData('accounts')).toBeNull();
  expect(late.bytes.down).toBeLessThan(encodeModel(knot).length);
  // The client has not kept them either, or it would name one that the server does not know.
  await world.edit(place(smallKnot, 10));
  await expectAgreement(early, late);
  expect(await early.request(place(smallKnot, -10))).toBeNull();
  await expectAgreement(early, late);
});

test('an undo that unpacks to more than the default limit reaches the clients', async () => {
  const { world, join, expectAgreement } = await openQuarry();
  const game = await join();
  // As the undo of a dig through 4,096 blocks, which would take seconds to make.
  let overlay = { distances: new Int16Array(4096).fill(UNTOUCHED).fill(TO_FIELD, -1), materials: -1 };
  for (let level = 0; level < 22; level++)
    overlay = Array.from({ length: 8 }, (_, i) => (level < 4 || i === 0 ? overlay : null));
  const undo = { type: 'restore', data: writeRestore({ overlay, yields: noYields() }) };
  const { edits } = await world.edit([undo, dig(0, 0, 0)]);
  expect(() => decodeEdits(encodeEdits(edits))).toThrow('32 MiB');
  await expectAgreement(game);
});

test('a flood is cut to the burst, and then to the rate, for that player alone', async () => {
  const { world, join, expectAgreement } = await openQuarry();
  const [hasty, calm] = await Promise.all([join(), join()]);
  const digs = Array.from({ length: 61 }, (_, i) => dig(i - 30, -4, 0));
  const flood = (edits) => Promise.all(edits.map(hasty.request));
  const answers = (allowed) => Array.from({ length: 30 }, (_, i) => (i < allowed ? null : 'Too fast.'));
  // Waiting saves up no more than the burst.
  vi.advanceTimersByTime(60_000);
  expect(await flood(digs.slice(0, 30))).toEqual(answers(20));
  vi.advanceTimersByTime(550);
  expect(await flood(digs.slice(30, 60))).toEqual(answers(5));
  expect(await calm.request(digs[60])).toBeNull();

  const expected = await createWorld({ terrain: TERRAIN, workers: 0 });
  for (const edit of [...digs.slice(0, 20), ...digs.slice(30, 35), digs[60]]) await expected.edit(edit);
  expect(await world.checksum()).toBe(await expected.checksum());
  await expected.dispose();
  await expectAgreement(hasty, calm);
});

test('unfair and malformed requests are refused, and change nothing', async () => {
  const { world, url, join, joinBare, expectAgreement } = await openQuarry();
  await world.edit(dig(0, -3, 0));
  const [restore] = (await world.undo()).edits;
  await world.edit({
    type: 'dig',
    shape: { type: 'box', center: { x: 0, y: -24, z: 0 }, size: { x: 400, y: 2, z: 400 } },
  });
  const [hugeRestore] = (await world.undo()).edits;
  const [revision, checksum] = [world.revision, await world.checksum()];
  const game = await join();
  const below = (metres) => dig(SPAWN.x, SPAWN.y - metres, SPAWN.z);

  for (const [edit, refusal] of [
    [below(60.1), 'Too far.'],
    [place(smallKnot, 100), 'Too far.'],
    [dig(0, 0, 0, 8.1), 'Too large.'],
    [{ ...dig(0, 0, 0), blend: 30 }, 'Too large.'],
    [place(smallKnot, 0, { scale: 3 }), 'Too large.'],
    [{ type: 'dig', shape: { type: 'capsule', from: SPAWN, to: { x: 0, y: -900, z: 0 }, radius: 1 } }, 'Only spheres'],
    [restore, 'Only digging'],
    [hugeRestore, 'limit of 4 MiB'],
  ]) {
    expect(await game.request(edit)).toContain(refusal);
  }

  const { ask } = await joinBare();
  const good = encodeEdits([dig(0, 0, 0)]);
  for (const [bytes, refusal] of [
    [new Uint8Array(0), 'cut short'],
    [good.slice(0, -1), 'damaged'],
    [good.with(3, good[3] ^ 1), 'damaged'],
    [encodeEdits([]), 'one edit'],
    [encodeEdits([dig(0, 0, 0), below(500)]), 'one edit'],
    [encodeEdits([place(knot, 0)], new Map([[knot.id, knot]])), 'not in `known`'],
  ]) {
    expect(await ask(bytes)).toContain(refusal);
  }

  const misshapen = [undefined, null, 'dig', { id: 1, bytes: [...good] }, { id: {}, bytes: good }];
  for (const [type, message] of [...misshapen.map((request) => ['request', request]), ['unknown'.repeat(30)]]) {
    const { room, closed } = await joinBare();
    room.send(type, message);
    expect(await closed).toBe(1008);
  }
  // Colyseus logs this one.
  vi.spyOn(console, 'error').mockImplementationOnce(() => {});
  const flooder = await joinBare();
  flooder.ask(new Uint8Array(300_000));
  expect(await flooder.closed).toBe(1009);
  await expect(new Client(url).create(ROOM)).rejects.toThrow('invalid method');

  expect([world.revision, await world.checksum()]).toEqual([revision, checksum]);
  expect(await game.request(below(59.9))).toBeNull();
  expect(await world.checksum()).not.toBe(checksum);
  await expectAgreement(game);
});

test('requests settle when the server goes away', async () => {
  const { world, server, join } = await openQuarry();
  const game = await join();
  vi.spyOn(world, 'edit').mockImplementation(() => new Promise(() => server.close()));
  expect(await game.request(dig(0, 0, 0))).toContain('Disconnected');
  expect(await game.request(dig(0, 0, 0))).toContain('Disconnected');
});
