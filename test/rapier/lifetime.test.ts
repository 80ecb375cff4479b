import { field, KarstError } from 'karst';
import { createPhysics } from 'karst/rapier';
import { expect, test } from 'vitest';
import { at, dig, engineOf } from '../support/worlds.js';
import { ball, cube, heightOf, openScene, RAPIER, RigidBodyDesc } from './scene.js';

function codeOf(call) {
  try {
    call();
  } catch (error) {
    return error instanceof KarstError ? error.code : error;
  }
}

test('a sleeper keeps its ground; a trail and a removed body’s ground go, but not at once', async () => {
  const { rapierWorld, add, run, terrain } = await openScene(field.sub(field.y, 8));
  const sleeper = add(at(8, 8.5, 8), cube());
  const runner = add(at(100, 8.5, 8), ball(), RigidBodyDesc.kinematicVelocityBased().setLinvel(30, 0, 0));
  let most = 0;
  run(600, () => {
    most = Math.max(most, terrain().length);
  });
  expect(most).toBeLessThanOrEqual(7);
  rapierWorld.removeRigidBody(runner);
  run(30);
  expect(terrain().length).toBeGreaterThan(1);
  run(100);
  expect(terrain().map((collider) => collider.translation())).toEqual([at(0, 0, 0)]);
  expect(sleeper.isSleeping()).toBe(true);
  rapierWorld.removeRigidBody(sleeper);
  run(130);
  expect(rapierWorld.colliders.len()).toBe(0);
});

test('only followed bodies and colliders get ground', async () => {
  const options = { physics: { follow: (body) => body.userData === 'mine' } };
  const { rapierWorld, physics, add, run, terrain } = await openScene(field.y, options);
  const [mine, other] = [0, 200].map((x) => add(at(x, 1, 0)));
  mine.userData = 'mine';
  add(at(400, 0, 0), cube(), RigidBodyDesc.fixed().setUserData('mine'));
  const [stopped, removed] = [600, 800].map((x) => rapierWorld.createCollider(ball().setTranslation(x, 1, 8)));
  const [stop] = [stopped, removed].map((collider) => physics.followCollider(collider));
  const places = () => new Set(terrain().map((collider) => Math.abs(Math.round(collider.translation().x / 200))));
  run(60);
  expect(heightOf(mine)).toBeCloseTo(0.5, 1);
  expect(heightOf(other)).toBeLessThan(-2);
  expect(places()).toEqual(new Set([0, 3, 4]));
  stop();
  rapierWorld.removeCollider(removed, false);
  run(130);
  expect(places()).toEqual(new Set([0]));
});

test('the ground has the options given, and is told apart in events', async () => {
  const options = { friction: 0.25, restitution: 0.75, collisionGroups: (0x8000 << 16) | 3 };
  const { rapierWorld, physics, add, terrain } = await openScene(field.y, { physics: options });
  const body = add(at(8, 0.5, 8), ball().setActiveEvents(RAPIER.ActiveEvents.COLLISION_EVENTS));
  const events = new RAPIER.EventQueue(true);
  physics.update();
  rapierWorld.step(events);
  const pairs = [];
  events.drainCollisionEvents((a, b) => pairs.push([a, b].map(physics.isTerrain).sort()));
  expect(pairs).toEqual([[false, true]]);
  expect(physics.isTerrain(body.collider(0))).toBe(false);
  const [ground] = terrain();
  expect([ground.friction(), ground.restitution(), ground.collisionGroups() >>> 0]).toEqual([0.25, 0.75, 0x80000003]);
});

test.each(['first', 'after the world', 'after Rapier'])('dispose, %s, and twice', async (when) => {
  const { world, rapierWorld, physics, add, run } = await openScene();
  const engine = engineOf(world);
  const watchers = engine.commitHooks.size;
  add(at(0, 1, 0));
  run(1);
  await world.edit(dig(at(0, 0, 0), 2));
  if (when === 'after the world') await world.dispose();
  if (when === 'after Rapier') rapierWorld.free();
  if (when !== 'first') expect(codeOf(physics.update)).toBe('disposed');
  physics.dispose();
  physics.dispose();
  expect(codeOf(physics.update)).toBe('disposed');
  expect(engine.commitHooks.size).toBe(when === 'after the world' ? 0 : watchers - 1);
  if (when !== 'after Rapier') expect(rapierWorld.colliders.len()).toBe(1);
});

test('bad arguments are refused by name', async () => {
  const { world, rapierWorld, physics } = await openScene();
  const withOptions = (options) => () => createPhysics(world, RAPIER, rapierWorld, options);
  const stranger = new RAPIER.World(at(0, 0, 0)).createCollider(ball());
  for (const [name, call] of [
    ['world', () => createPhysics(Promise.resolve(world), RAPIER, rapierWorld)],
    ['rapier', () => createPhysics(world, rapierWorld, RAPIER)],
    ['rapierWorld', () => createPhysics(world, RAPIER, world)],
    ['options', withOptions(null)],
    ['friction', withOptions({ friction: NaN })],
    ['restitution', withOptions({ restitution: -1 })],
    ['collisionGroups', withOptions({ collisionGroups: 2 ** 32 })],
    ['margin', withOptions({ margin: '1' })],
    ['follow', withOptions({ follow: [] })],
    ['unbury', withOptions({ unbury: true })],
    ['collider', () => physics.isTerrain(null)],
    ['collider', () => physics.followCollider(stranger)],
  ]) {
    expect(codeOf(call)).toBe('invalid-argument');
    expect(call).toThrow(new RegExp(`^${name} must`));
  }
  expect(codeOf(withOptions({ margin: 1e6 }))).toBe('limit');
});

test('a body that is too large is refused, one that is lost is ignored, and the others keep their ground', async () => {
  const { rapierWorld, physics, add, run } = await openScene();
  const giant = add(at(0, 9000, 0), ball(2000));
  const body = add(at(8, 0.5, 8));
  expect(codeOf(physics.update)).toBe('limit');
  for (let step = 0; step < 30; step++) rapierWorld.step();
  expect(heightOf(body)).toBeCloseTo(0.5, 1);
  rapierWorld.removeRigidBody(giant);
  add(at(1e12, 0, 0));
  run(2);
  add(at(NaN, 0, 0));
  expect(codeOf(physics.update)).toBe(undefined);
});
