import { field } from 'karst';
import { voxelize } from 'karst/voxelize';
import { describe, expect, test } from 'vitest';
import { box } from '../support/meshes.js';
import { at, DOWN, ORIGIN } from '../support/worlds.js';
import { ball, heightOf } from './scene.js';
import { CUBE, expectNear, KEEP, meshVolume, openWreck, speedOf, sum, survey } from './wreck.js';

describe('an explosion', () => {
  test('digs a crater, throws part of it out, and is one undo step', async () => {
    const { world, destruction, pieces, play, log } = await openWreck(field.y, { restTime: 0.5 });
    const before = await world.checksum();
    const { edit, pieces: made } = await destruction.explode({ position: ORIGIN, radius: 6 });
    expect(made.length).toBeGreaterThan(3);
    expect(made).toEqual(pieces());
    const hole = 20 * 10 * 20 - survey(world, at(-10, -10, -10), at(10, 0, 10)).volume;
    expectNear(hole, (2 / 3) * Math.PI * 6 ** 3, 0.15);
    expectNear(sum(edit.removed) + sum(made.map(({ volume }) => volume)), hole, 0.06);
    expect(log.impact).toMatchObject([{ cause: 'explosion', radius: 6 }]);
    await play(30);
    expect(pieces().filter(({ body }) => heightOf(body) > 0).length).toBeGreaterThan(made.length / 2);
    await play(600, () => world.revision > 3);
    expect(world.revision).toBeGreaterThan(3);
    await world.undo();
    expect(pieces().length).toBe(0);
    expect(await world.checksum()).toBe(before);
  });

  test('reaches less far into hard ground, unless it is strong', async () => {
    const depthOf = async (material, strength) => {
      const { world, destruction } = await openWreck(field.y, KEEP, { material });
      await destruction.explode({ position: ORIGIN, radius: 6, strength });
      return -world.raycast({ origin: at(0, 5, 0), direction: DOWN }).point.y;
    };
    expectNear(await depthOf(0, 1), 6, 0.15);
    expect(await depthOf(1, 1)).toBeLessThan(3);
    expectNear(await depthOf(1, 25), 6, 0.15);
  });

  test('pushes bodies and pieces by the inverse square, and sanely at no distance', async () => {
    const { destruction, add } = await openWreck(field.y, KEEP);
    const position = at(0, 100, 0);
    const [inside, near, far] = [0, 6, 12].map((x) => add(at(x, 100, 0)));
    const heavy = add(at(-6, 100, 0), ball().setDensity(20_000));
    const cubes = await Promise.all([10, 20].map((z) => destruction.drop(CUBE, { position: at(0, 100, z) })));
    const { edit, pieces } = await destruction.explode({ position, radius: 4, strength: 2 });
    expect([edit.removed, pieces]).toEqual([{}, []]);
    expectNear(near.linvel().x, 4 * far.linvel().x, 0.001);
    expectNear(cubes[0].body.linvel().z, 4 * cubes[1].body.linvel().z, 0.01);
    expect(near.linvel().x).toBeGreaterThan(-2 * heavy.linvel().x);
    expect(heavy.linvel().x).toBeLessThan(0);
    expect(speedOf(inside)).toBeGreaterThan(speedOf(near));
    expect(speedOf(inside)).toBeLessThan(100);
  });

  test('inside a piece blows it apart, and a second that follows at once strikes the fragments', async () => {
    const { destruction, pieces } = await openWreck(field.y, KEEP);
    const position = at(0, 100, 0);
    const whole = await destruction.drop(CUBE, { position, scale: 2 });
    const blasts = await Promise.all([2.5, 4].map((radius) => destruction.explode({ position, radius })));
    expect(blasts[1].pieces.length).toBeGreaterThan(1);
    expect(pieces().length).toBeGreaterThan(5);
    expect(meshVolume(pieces())).toBeGreaterThan(0.7 * whole.volume);
    expect(meshVolume(pieces())).toBeLessThan(whole.volume);
    const outward = ({ body }) =>
      body.linvel().x * body.translation().x +
      body.linvel().y * (heightOf(body) - 100) +
      body.linvel().z * body.translation().z;
    expect(sum(pieces().map(outward))).toBeGreaterThan(0);
  });

  test('in a salvo makes no more fragments than the budget can take up', async () => {
    const { destruction, pieces } = await openWreck(field.y, { ...KEEP, maxPieces: 3 });
    let most = 0;
    destruction.on('add', () => (most = Math.max(most, pieces().length)));
    await Promise.all([0, 20, 40, 60, 80].map((x) => destruction.explode({ position: at(x, 0, 0), radius: 6 })));
    await destruction.idle();
    expect([pieces().length, most]).toEqual([3, 6]);
  });

  test('underground leaves a cave, with its fragments inside', async () => {
    const { world, destruction, pieces, play } = await openWreck(field.y, KEEP);
    await destruction.explode({ position: at(0, -30, 0), radius: 5 });
    await play(120);
    expect(world.densityAt(at(0, -30, 0))).toBeGreaterThan(0);
    expect(pieces().length).toBeGreaterThan(0);
    for (const { body } of pieces()) expect(Math.abs(heightOf(body) + 30)).toBeLessThan(6);
  });
});

describe('a landing', () => {
  test.each([
    { speed: 5, material: 0, breaks: false },
    { speed: 20, material: 0, breaks: true },
    { speed: 20, material: 1, breaks: false },
    { speed: 60, material: 1, breaks: true },
  ])('at $speed m/s, of material $material, breaks: $breaks', async ({ speed, material, breaks }) => {
    const { destruction, pieces, play, log } = await openWreck(field.y, { restTime: Infinity });
    const whole = await destruction.drop(CUBE, {
      position: at(0, 4.4, 0),
      scale: 2,
      velocity: at(0, -speed, 0),
      material,
    });
    await play(90);
    expect(log.impact[0]).toMatchObject({ cause: 'landing', material });
    expectNear(log.impact[0].speed, speed, 0.2);
    expect(Math.abs(log.impact[0].point.y)).toBeLessThan(0.6);
    expect(pieces().length > 1).toBe(breaks);
    expect(pieces().length).toBeLessThan(40);
    expectNear(sum(pieces().map(({ volume }) => volume)), whole.volume, 0.05);
  });

  test('of a tower that topples is at the speed of its tip', async () => {
    const { destruction, pieces, play, log } = await openWreck(field.y, { breakSpeed: 15 });
    const tower = await voxelize(box([-2, 0, -2], [2, 40, 2]), { resolution: 40 });
    await destruction.drop(tower, { position: at(0, 0.4, 0), rotation: { x: 0, y: 0, z: -0.08, w: 1 } });
    await play(600, () => pieces().length > 1);
    expect(pieces().length).toBeGreaterThan(2);
    // A rod that falls about its foot: v² = 3 g L.
    expectNear(log.impact.at(-1).speed, Math.sqrt(3 * 9.81 * 40), 0.2);
    expect(log.impact.at(-1).point.x).toBeGreaterThan(30);
  });

  test('is not what a push from the game is, nor a slide', async () => {
    const { destruction, pieces, play } = await openWreck(field.y, { restTime: Infinity, friction: 0.1 });
    const piece = await destruction.drop(CUBE, { position: at(0, 2.05, 0) });
    await play(20);
    piece.body.setLinvel(at(15, 0, 0), true);
    await play(30);
    piece.body.setLinvel(ORIGIN, true);
    await play(5);
    expect(pieces()).toEqual([piece]);
  });
});

/** A 100 m arch whose feet have been blasted, and the piece that is its span. */
async function blastArch(options) {
  const ring = field.sub(field.sqrt(field.add(field.mul(field.x, field.x), field.mul(field.y, field.y))), 50);
  const arch = field.sub(field.sqrt(field.add(field.mul(ring, ring), field.mul(field.z, field.z))), 5);
  const wreck = await openWreck(field.min(field.y, arch), options, { voxelSize: 2 });
  const { world, destruction } = wreck;
  await destruction.explode({ position: at(-50, 4, 2), radius: 9 });
  expect(world.densityAt(at(0, 50, 0))).toBeLessThan(0);
  const { pieces: made } = await destruction.explode({ position: at(50, 4, 2), radius: 9 });
  expect(world.densityAt(at(0, 50, 0))).toBeGreaterThan(0);
  const span = made.reduce((most, piece) => (piece.volume > most.volume ? piece : most));
  expectNear(span.volume, Math.PI * 5 ** 2 * (Math.PI * 50 - 24), 0.06);
  return { ...wreck, span };
}

// The span must stay whole here. If it cracks as it drops on its stumps, the speeds of its fragments are down to chance.
test('a 100 m arch whose feet are blasted topples, and its crown lands at over 20 m/s', async () => {
  const { play, log } = await blastArch(KEEP);
  const crownLandings = () => log.impact.filter(({ cause, point }) => cause === 'landing' && Math.abs(point.z) > 20);
  const fastest = () => Math.max(...crownLandings().map(({ speed }) => speed));
  await play(900, () => fastest() > 20);
  expect(fastest()).toBeGreaterThan(20);
});

test('a 100 m arch whose feet are blasted cracks as it lands, and comes to rest as terrain', async () => {
  const { world, pieces, settle, log, span } = await blastArch({ restTime: 0.25 });
  const loose = sum(pieces().map(({ volume }) => volume));
  let added = 0;
  world.on('edit', (edit) => (added += sum(edit.added)));

  await settle(3600);
  expect(pieces().length).toBe(0);
  expect(log.remove.find(({ piece }) => piece === span).cause).toBe('broken');
  expect(log.add.filter(({ home }) => home.x === span.home.x && home.y === span.home.y).length).toBeGreaterThan(5);
  expectNear(added, loose, 0.05);
  const { volume, top } = survey(world, at(-80, 0, -80), at(80, 57, 80), 3);
  expect(top).toBeLessThan(25);
  expectNear(volume, span.volume, 0.15);
});
