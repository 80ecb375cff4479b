import { field } from 'karst';
import { createDestruction, createPhysics } from 'karst/rapier';
import { describe, expect, test } from 'vitest';
import { expectRefusal } from '../support/refusal.js';
import { distanceBetween } from '../support/surface.js';
import { at, DOWN, ORIGIN } from '../support/worlds.js';
import { ball, ColliderDesc, cube, NO_RESCUE, openScene, RAPIER, RigidBodyDesc } from './scene.js';
import { CUBE, fellAt, KEEP, openWreck, pillarAt } from './wreck.js';

const FAR = at(3_000_000, 0, -2_000_000);
const plus = (a, b) => at(a.x + b.x, a.y + b.y, a.z + b.z);
const placeOf = ({ origin }, body) => plus(origin, body.translation());
const drifting = (speed) => RigidBodyDesc.dynamic().setGravityScale(0).setLinvel(speed, 0, 0).setCanSleep(false);

describe('the bodies of a game', () => {
  test('one that is too far to move raises an error, and moves truly once the origin is near', async () => {
    const { physics, add, run } = await openScene();
    const body = add(at(100_000, 5, 0), ball(), drifting(0.5));
    await expectRefusal(() => physics.update(), 'limit', 'setOrigin');
    physics.setOrigin(at(100_000, 0, 0));
    run(120);
    expect(placeOf(physics, body).x - 100_000).toBeCloseTo(1, 4);
  });

  test('one that falls for ever raises none', async () => {
    const { add, run } = await openScene(field.sphere({ center: at(500, 0, 0), radius: 5 }));
    const body = add(at(0, -99_000, 0), ball(), RigidBodyDesc.dynamic().setLinvel(0, -400, 0));
    run(60);
    expect(body.translation().y / -99_400).toBeCloseTo(1, 3);
  });

  test.each([1, 0.3])('all go on as if the origin had not moved, with voxels of %f m', async (voxelSize) => {
    const runs = [];
    for (const moves of [false, true]) {
      const options = { voxelSize, physics: { ...NO_RESCUE.physics, origin: FAR } };
      const { physics, rapierWorld, add, run } = await openScene(field.y, options);
      const shelf = rapierWorld.createCollider(ColliderDesc.cuboid(2, 0.5, 2).setTranslation(0, 3, 9));
      const lift = add(at(9, 3, 9), cube(), RigidBodyDesc.kinematicPositionBased());
      const links = [add(at(-9, 1, 0), cube()), add(at(-7, 1, 0), cube())];
      rapierWorld.createMultibodyJoint(RAPIER.JointData.spherical(at(1, 0, 0), at(-1, 0, 0)), ...links, true);
      const jelly = rapierWorld.createSoftBody(RAPIER.SoftBodyDesc.cuboid(at(0, 1, -9), at(0.5, 0.5, 0.5), 3, 3, 3));
      const all = [
        ...[0.5, 1.5, 2.5].map((y) => add(at(0, y, 0), cube())),
        add(at(4, 0.6, 4), ball(), RigidBodyDesc.dynamic().setLinvel(6, 0, 0)),
        add(at(0, 4.5, 9), cube()),
        add(at(-9, 3, 9), cube(), RigidBodyDesc.fixed()),
        ...[shelf, lift, ...links, { translation: () => jelly.particlePosition(0) }],
      ];
      for (let step = 0; step < 150; step++) {
        lift.setNextKinematicTranslation(plus(lift.translation(), at(0, 0.0625, 0)));
        if (moves && step % 20 === 19) physics.setOrigin(plus(FAR, at(step * 0.7, -step / 3, 100 - step)));
        run(1);
      }
      runs.push(all.map((body) => placeOf(physics, body)));
    }
    expect(runs[0][2].y).toBeCloseTo(2.5, 1);
    for (const [i, place] of runs[0].entries()) expect(distanceBetween(place, runs[1][i]), `${i}`).toBeLessThan(0.005);
  });

  test('what is at rest is just where it was after the origin has been far away', async () => {
    const { physics, add, run } = await openScene();
    const bodies = [add(at(0.123, 0.5, 0), cube()), add(at(5.321, 3, 0), cube(), RigidBodyDesc.fixed())];
    run(200);
    const before = bodies.map((body) => body.translation());
    for (const origin of [at(900, 0, 0), FAR, plus(FAR, FAR), ORIGIN]) {
      physics.setOrigin(origin);
      run(3);
    }
    for (const [i, body] of bodies.entries()) {
      expect(distanceBetween(body.translation(), before[i])).toBeLessThan(0.001);
      expect(body.isEnabled()).toBe(true);
    }
  });

  test('a bad origin changes nothing', async () => {
    const { physics } = await openScene();
    await expectRefusal(() => physics.setOrigin(at(NaN, 0, 0)), 'invalid-argument', 'origin.x');
    await expectRefusal(() => physics.setOrigin(at(1e9, 0, 0)), 'limit', 'origin');
    expect(physics.origin).toEqual(ORIGIN);
  });
});

describe('pieces', () => {
  test('fall, are hit, blasted, saved and sent thousands of kilometres out as they are at the origin', async () => {
    const runs = [];
    for (const site of [ORIGIN, FAR]) {
      const options = { physics: { origin: site } };
      const { world, destruction, pieces, play, add, log } = await openWreck(pillarAt(site), KEEP, options);
      await world.edit(fellAt(site));
      await play(90);
      const hit = destruction.raycast({ origin: plus(site, at(0, 50, 0)), direction: DOWN });
      const crate = add(at(40, 30, 0), cube());
      const prop = await destruction.drop(CUBE, { position: plus(site, at(40.01, 30, 9)) });
      await destruction.explode({ position: plus(site, at(43, 30, 4)), radius: 2 });
      await play(10);
      const copy = await openWreck(field.y, KEEP, { snapshot: await world.save(), ...options });
      const replica = await openWreck(field.y, { replica: true }, { snapshot: await world.save(), ...options });
      await Promise.all([copy.destruction.idle(), replica.destruction.sync(destruction.encode())]);
      for (const other of [copy, replica]) {
        for (const { model, position } of pieces()) {
          const twin = other.pieces().find((piece) => piece.model.id === model.id);
          expect(distanceBetween(twin.position, position)).toBeLessThan(0.001);
        }
      }
      const points = [hit.point, prop.position, log.impact.at(-1).point];
      runs.push([...points.map((point) => plus(point, at(-site.x, 0, -site.z))), crate.linvel(), prop.body.angvel()]);
    }
    expect(runs[0][0].y).toBeCloseTo(8, 0);
    expect(runs[0][3].x).toBeLessThan(-0.5);
    for (const [i, point] of runs[0].entries()) expect(distanceBetween(point, runs[1][i]), `${i}`).toBeLessThan(0.02);
  });

  test('that are left behind wait, and go on when the origin is back', async () => {
    const { physics, destruction, play } = await openWreck(field.y, KEEP);
    const piece = await destruction.drop(CUBE, { position: at(0.123, 50, 0), velocity: at(1, 0, 0) });
    await play(10);
    const { position } = piece;
    physics.setOrigin(FAR);
    await play(30);
    expect(piece.position).toEqual(position);
    physics.setOrigin(ORIGIN);
    await play(6);
    expect(piece.position.x - position.x).toBeCloseTo(0.1, 3);
  });

  test('that come loose too far away give one error, and fall and merge once the origin is near', async () => {
    const { world, physics, destruction, pieces, play, settle, log } = await openWreck(pillarAt(FAR), { restTime: 0 });
    await world.edit(fellAt(FAR));
    await destruction.drop(CUBE, { position: plus(FAR, at(20, 3, 0)) });
    await play(20);
    expect(log.error.splice(0)).toMatchObject([{ code: 'limit', message: expect.stringContaining('setOrigin') }]);
    expect(pieces()).toHaveLength(2);
    physics.setOrigin(FAR);
    await settle(900);
    expect(pieces()).toEqual([]);
    for (const x of [0, 20]) expect(world.densityAt(plus(FAR, at(x, 1.5, 0)))).toBeLessThan(0);
  });
});

test('unknown members of options are refused by name', async () => {
  const { world, rapierWorld, physics, destruction } = await openWreck();
  for (const call of [
    () => createPhysics(world, RAPIER, rapierWorld, { typo: 1 }),
    () => createDestruction(physics, { typo: 1 }),
    () => destruction.drop(CUBE, { position: ORIGIN, typo: 1 }),
    () => destruction.explode({ position: ORIGIN, radius: 1, typo: 1 }),
    () => destruction.raycast({ origin: ORIGIN, direction: DOWN }, { typo: 1 }),
  ]) {
    await expectRefusal(call, 'invalid-argument', '"typo"');
  }
});
