// Pieces in saves and stores, and the ends of things.
import { readFileSync } from 'node:fs';
import { field } from 'karst';
import { createDestruction, createPhysics } from 'karst/rapier';
import { describe, expect, test } from 'vitest';
import { hostOf } from '../../src/world/extension.js';
import { ball, modelFrom } from '../pieces/support.js';
import { memoryStore, reopen } from '../saves/support.js';
import { expectRefusal } from '../support/refusal.js';
import { at, build, DOWN, dig, engineOf, ORIGIN } from '../support/worlds.js';
import { GRAVITY, openScene, RAPIER } from './scene.js';
import { CUBE, cut, expectNear, FELL, KEEP, meshVolume, openWreck, PILLAR, survey } from './wreck.js';

const THROW = { position: at(20, 40, 0), scale: 1.5, velocity: at(3, 4, 5), angularVelocity: at(0, 1, 0), material: 1 };
const stateOf = ({ model, position, rotation, home, mass, body }) => ({
  id: model.id,
  home,
  numbers: [position, rotation, body.linvel(), body.angvel(), [mass / 1e6]]
    .flatMap(Object.values)
    .map((number) => Math.round(number * 100) + 0),
});

async function reopenWreck(options) {
  const wreck = await openWreck(field.y, KEEP, options);
  await wreck.destruction.idle();
  return wreck;
}

describe('a save', () => {
  test('keeps pieces and their motion, also through a world that has no physics', async () => {
    const { world, destruction, pieces, run } = await openWreck(PILLAR, KEEP);
    await world.edit(FELL);
    await destruction.drop(CUBE, THROW);
    run(20);
    const bare = await reopen({ snapshot: await world.save() });
    await bare.edit(dig(at(50, 0, 0), 2));
    const next = await reopenWreck({ snapshot: await bare.save() });
    expect(next.pieces().map(stateOf)).toEqual(pieces().map(stateOf));
    run(20);
    next.run(20);
    expect(next.pieces()[1].position.y).toBeCloseTo(pieces()[1].position.y, 3);
  });

  const MOMENTS = {
    'a dig': ({ world }) => world.edit(FELL),
    'a cut': ({ destruction }) => destruction.dig(dig(at(3, 12, 3), 1)),
    'a merge': ({ destruction, pieces }) => destruction.merge(pieces()[0]),
    'an undo': ({ world }) => world.undo(),
  };
  const ENDS = {
    world: () => {},
    destruction: ({ destruction }) => destruction.dispose(),
    Rapier: ({ rapierWorld }) => rapierWorld.free(),
  };

  test.each([
    ['a dig', 'world', 'at once'],
    ['a dig', 'Rapier', 'before the commit'],
    ['a cut', 'world', 'at once'],
    ['a cut', 'Rapier', 'a task later'],
    ['a merge', 'destruction', 'at once'],
    ['a merge', 'world', 'a task later'],
    ['a merge', 'world', 'before the commit'],
    ['a merge', 'destruction', 'before the commit'],
    ['a merge', 'Rapier', 'before the commit'],
    ['an undo', 'destruction', 'at once'],
    ['an undo', 'world', 'before the commit'],
  ])('has each piece once, if in %s the %s ends %s', async (moment, end, when) => {
    const store = memoryStore();
    const wreck = await openWreck(PILLAR, KEEP, { store });
    if (moment !== 'a dig') await wreck.world.edit(FELL);
    const finish = () => {
      ENDS[end](wreck);
      void wreck.world.dispose();
    };
    if (when === 'before the commit') hostOf(wreck.world).beforeCommit(finish);
    const call = MOMENTS[moment](wreck).catch((error) => expect(error.code).toBe('disposed'));
    if (when === 'a task later') await new Promise(setImmediate);
    if (when !== 'before the commit') finish();
    await call;
    await wreck.world.dispose();
    const next = await reopenWreck({ store });
    const standing = survey(next.world, at(-4, 4.5, -4), at(5, 14, 5)).volume;
    expectNear(meshVolume(next.pieces()) + standing, 6 * 8 * 6, 0.08);
  });

  test('has the pieces that have no body yet', async () => {
    const store = memoryStore();
    const { world, destruction } = await openWreck(PILLAR, KEEP, { store });
    const calls = Promise.allSettled([world.edit(FELL), destruction.drop(CUBE, THROW)]);
    destruction.dispose();
    await Promise.all([calls, world.dispose()]);
    const loading = await openWreck(field.y, KEEP, { store });
    const snapshot = loading.world.save();
    await loading.world.dispose();
    for (const options of [{ store }, { snapshot: await snapshot }]) {
      const { pieces } = await reopenWreck(options);
      expect(pieces().map(({ mesh }) => mesh.materials[0])).toEqual([1, 0]);
      expectNear(meshVolume(pieces()), 6 ** 3 + 6 * 8 * 6, 0.06);
    }
  });

  test('opens even if the game has given a body an impossible place', async () => {
    const { world, destruction, log, run } = await openWreck(field.y, KEEP);
    const { body } = await destruction.drop(CUBE, THROW);
    body.setTranslation(at(1e12, 0, 0), true);
    expect((await reopenWreck({ snapshot: await world.save() })).pieces()[0].position.x).toBeCloseTo(20, 3);
    run(1);
    expect(log.remove.map(({ cause }) => cause)).toEqual(['removed']);
  });

  test('stores a model once, and nothing of a piece that has gone', async () => {
    const store = memoryStore();
    const { world, destruction, run } = await openWreck(field.y, KEEP, { store });
    const keys = (records) => [...records.keys()].filter((key) => key.startsWith('pieces/'));
    const piece = await destruction.drop(CUBE, THROW);
    await world.flush();
    run(1);
    await world.flush();
    expect(keys(store.writes.at(-1))).toEqual(['pieces/list']);
    destruction.remove(piece);
    await world.flush();
    expect(keys(store.records)).toEqual([]);
  });

  test('keeps what fragments are made of', async () => {
    const { world, destruction, pieces } = await openWreck(PILLAR, KEEP);
    await world.edit({ ...build(at(2, 10, 0), 3), material: 1 });
    await world.edit(FELL);
    await destruction.explode({ position: at(1, 10, 0), radius: 4, strength: 6 });
    await destruction.idle();
    const volumes = pieces().map((piece) => piece.volumes);
    expect(volumes.filter((each) => each[0] > 0 && each[1] > 0).length).toBeGreaterThan(1);
    const next = await reopenWreck({ snapshot: await world.save() });
    expect(next.pieces().map((piece) => piece.volumes)).toEqual(volumes);
  });

  test('of version 2 opens', async () => {
    const snapshot = readFileSync(new URL('../fixtures/pieces-v2.karstsave', import.meta.url));
    const { pieces } = await reopenWreck({ snapshot });
    expect(pieces().map((piece) => piece.volumes)).toEqual([
      { 0: 35.97365295368677, 1: 6.581827292691245 },
      { 0: 28.534784532070585, 1: 1.0746589003948368 },
    ]);
  });

  test('of version 1 opens', async () => {
    const snapshot = readFileSync(new URL('../fixtures/pieces-v1.karstsave', import.meta.url));
    const { pieces } = await reopenWreck({ snapshot });
    const [pillar, cube] = pieces();
    expect(pieces()).toHaveLength(2);
    expectNear(pillar.volume, 6 * 8 * 6, 0.06);
    expect(pillar.body.translation().y).toBeCloseTo(8.5, 1);
    expectNear(cube.volume, 6 ** 3, 0.04);
    expect([cube.scale, cube.home, cube.mesh.materials[0]]).toEqual([1.5, THROW.position, 1]);
    expect([{ ...cube.body.linvel() }, { ...cube.body.angvel() }]).toEqual([THROW.velocity, THROW.angularVelocity]);
  });

  test.each([
    ['invalid-file', 'cut short', (records, list) => records.set('list', list.subarray(0, -3))],
    ['invalid-file', 'scale', (records, list) => records.set('list', list.slice().fill(255, -8))],
    ['invalid-file', 'volume', (records, list) => records.set('list', list.slice().fill(255, -144, -136))],
    ['invalid-file', 'is missing', (records) => records.delete([...records.keys()].find((key) => key !== 'list'))],
    ['unsupported', 'version 3', (records, list) => records.set('list', list.with(0, 3))],
  ])('with a damaged record is refused as %s (%s), and the record is kept', async (code, cause, spoil) => {
    const { world, destruction } = await openWreck(field.y, KEEP);
    await destruction.drop(CUBE, THROW);
    const pieceRecords = engineOf(world).featureRecords.pieces;
    const records = new Map(pieceRecords.source());
    spoil(records, records.get('list'));
    pieceRecords.source = () => records;
    const next = await openScene(field.y, { snapshot: await world.save() });
    await expectRefusal(() => createDestruction(next.physics), code, cause);
    await next.world.edit(build(ORIGIN, 2));
    expect(engineOf(await reopen({ snapshot: await next.world.save() })).featureRecords.pieces.read).toEqual(records);
  });
});

describe('a destruction', () => {
  test('leaves its pieces to the next, less those undone between them', async () => {
    const { world, physics, rapierWorld, destruction } = await openWreck(PILLAR, KEEP);
    await world.edit(FELL);
    const { model } = await destruction.drop(CUBE, THROW);
    const other = createPhysics(world, RAPIER, new RAPIER.World(GRAVITY));
    for (const each of [physics, other])
      await expectRefusal(() => createDestruction(each), 'invalid-argument', 'already');
    physics.dispose();
    expect(rapierWorld.bodies.len()).toBe(0);
    await world.undo();
    const next = createDestruction(other);
    await next.idle();
    expect([...next.pieces()].map((piece) => piece.model.id)).toEqual([model.id]);
  });

  test.each(['destruction', 'physics', 'world'])('refuses calls once the %s is disposed', async (what) => {
    const wreck = await openWreck(field.y, KEEP, { workers: what === 'world' ? 1 : 0 });
    const { destruction } = wreck;
    const piece = await destruction.drop(CUBE, THROW);
    const calls = [
      () => destruction.drop(CUBE, THROW),
      () => destruction.dig(dig(THROW.position, 1)),
      () => destruction.explode({ position: ORIGIN, radius: 3 }),
      () => destruction.merge(piece),
      () => destruction.idle(),
    ];
    const underWay = Promise.allSettled(calls.map((call) => call()));
    await wreck[what].dispose();
    for (const { reason } of await underWay) expect(reason?.code ?? 'disposed').toBe('disposed');
    calls.push(
      destruction.pieces,
      destruction.encode,
      () => destruction.remove(piece),
      () => destruction.on('add', () => {}),
    );
    for (const call of calls) await expectRefusal(call, 'disposed', 'disposed');
    expect(piece.position.x).toBeCloseTo(20, 3);
  });

  test('outlives listeners that throw or meddle, and a body that the game removes', async () => {
    const { world, rapierWorld, destruction, pieces, log, run } = await openWreck(PILLAR, KEEP);
    const stop = destruction.on('add', () => {
      throw new Error('Oops');
    });
    await world.edit(FELL);
    expect(log.error.splice(0)).toMatchObject([{ code: 'listener-failed' }]);
    stop();
    destruction.on('add', (piece) => piece.body.translation().x > 0.5 && destruction.remove(piece));
    expect((await destruction.dig(cut(at(0.5, 8, 0), 2, 20, 20))).pieces).toEqual(pieces());
    expect(pieces()).toHaveLength(1);
    rapierWorld.removeRigidBody(pieces()[0].body);
    run(1);
    expect(log.remove.map(({ cause }) => cause)).toEqual(['broken', 'removed', 'removed']);
  });

  test('refuses bad arguments by name, and changes nothing', async () => {
    const { world, physics, destruction, pieces } = await openWreck();
    const explode = (more, options) => () => destruction.explode({ position: ORIGIN, radius: 3, ...more }, options);
    const drop =
      (more, model = CUBE) =>
      () =>
        destruction.drop(model, { position: ORIGIN, ...more });
    // A piece of a world with more materials. Merged, it would spoil this world's saves.
    const foreign = modelFrom(ball(2), [2, 2, 2], { material: () => 2 });
    const options = { maxPieces: 0, restTime: -1, breakSpeed: NaN, density: () => 0, friction: '1', replica: 1 };
    for (const [name, call, code = 'invalid-argument'] of [
      ['physics', () => createDestruction(world)],
      ...Object.entries(options).map(([key, value]) => [key, () => createDestruction(physics, { [key]: value })]),
      ['explosion', () => destruction.explode(null)],
      ['position.y', explode({ position: at(0, NaN, 0) })],
      ['radius', explode({ radius: 0 })],
      ['radius', explode({ radius: 1e4 }), 'limit'],
      ['strength', explode({ strength: -1 })],
      ['undo', explode({}, { undo: 1 })],
      ['model', drop({}, {})],
      ['scale', drop({ scale: 0 })],
      ['model', drop({ scale: 200 }), 'limit'],
      ['model', drop({ scale: 1e-9 }), 'limit'],
      ['position', drop({ position: at(15_999_990, 9, 0) }), 'limit'],
      ['rotation', drop({ rotation: { x: 0, y: 0, z: 0, w: 0 } })],
      ['velocity', drop({ velocity: at(Infinity, 0, 0) })],
      ['angularVelocity', drop({ angularVelocity: at(1e30, 0, 0) }), 'limit'],
      ['material', drop({ material: 2 })],
      ['highest material', drop({ material: 1 }, foreign)],
      ['solid', drop({}, { ...CUBE, id: 'empty', blocks: null })],
      ['edit.type', () => destruction.dig(build(ORIGIN, 1))],
      ['piece', () => destruction.merge(null)],
      ['piece', () => destruction.remove(7)],
      ['direction', () => destruction.raycast({ origin: ORIGIN, direction: ORIGIN })],
      ['maxDistance', () => destruction.raycast({ origin: ORIGIN, direction: DOWN }, { maxDistance: -1 })],
      ['sent', () => destruction.encode([])],
      ['event', () => destruction.on('boom', () => {})],
      ['replica', () => destruction.sync(destruction.encode()), 'unsupported'],
    ]) {
      await expectRefusal(call, code, name);
    }
    expect([world.revision, pieces(), engineOf(world).featureRecords.pieces.source().size]).toEqual([0, [], 0]);
  });
});
