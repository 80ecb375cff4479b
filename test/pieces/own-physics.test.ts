// Destruction on a physics engine of the test's own, with no Rapier: bodies that never turn, over a floor at y = 0.
import { field } from 'karst';
import { expect, onTestFinished, test } from 'vitest';
import { startDestruction } from '../../src/features/destruction/destruction.js';
import { at, ORIGIN, openWorld } from '../support/worlds.js';

const [GRAVITY, TIMESTEP, FLOOR] = [at(0, -10, 0), 1 / 100, 0];
const plus = (a, b, factor) => at(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);

function floorPhysics() {
  const bodies = new Set();
  let lastId = FLOOR;
  const physics = {
    ...{ timestep: TIMESTEP, gravity: GRAVITY, lengthUnit: 1, terrainSkin: 0, origin: ORIGIN, range: Infinity },
    listener: null,
    checkOpen() {},
    forEachGameBody() {},
    colliderIdOf: (id) => id,
    createBody(shape, state) {
      const body = { ...state, id: ++lastId, isFixed: false, depth: shape.center.y - shape.bounds.min.y };
      bodies.add(body);
      return {
        native: body,
        colliderIds: [body.id],
        get exists() {
          return bodies.has(body);
        },
        isSleeping: () => false,
        getState: () => ({ ...body }),
        setState: (next) => Object.assign(body, next),
        acceleration: () => GRAVITY,
        contacts: (maxGap) =>
          body.center.y - body.depth < maxGap
            ? [{ localPoint: at(0, -body.depth, 0), normal: at(0, 1, 0), otherColliderId: FLOOR }]
            : [],
        nearestPoint: () => null,
        applyImpulse: (impulse) => Object.assign(body, { velocity: plus(body.velocity, impulse, 1 / shape.mass) }),
        setFixed: (isFixed) => Object.assign(body, { isFixed }),
        setAngularDamping() {},
        lockRotation() {},
        remove: () => bodies.delete(body),
      };
    },
  };
  function step() {
    physics.listener.beforeStep();
    for (const body of bodies) {
      if (body.isFixed) continue;
      body.velocity = plus(body.velocity, GRAVITY, TIMESTEP);
      body.center = plus(body.center, body.velocity, TIMESTEP);
      if (body.center.y < body.depth)
        Object.assign(body, { center: { ...body.center, y: body.depth }, velocity: ORIGIN });
    }
  }
  return { physics, bodies, step };
}

/** Cuts the top 8 m off a pillar, so that it is 5 m above the floor, and plays until no piece is left. */
async function fellPillar(options) {
  const density = field.min(field.y, field.box({ center: at(0.5, 5, 0.5), size: at(6, 16, 6) }));
  const materials = [{ name: 'clay', color: 0xaa7744, hardness: 1 }];
  const world = await openWorld(density, { terrain: { density, material: 0, materials } });
  const { physics, bodies, step } = floorPhysics();
  const destruction = startDestruction(world, physics, { restTime: 0.5, ...options });
  onTestFinished(() => destruction.dispose());
  const log = { add: [], remove: [], impact: [], error: [] };
  for (const [event, heard] of Object.entries(log)) destruction.on(event, (payload) => heard.push(payload));
  await world.edit({ type: 'dig', detach: true, shape: { type: 'box', center: at(0, 2.5, 0), size: at(12, 5, 12) } });
  const [body] = bodies;
  expect(destruction.pieceOf(body.id).body).toBe(body);
  expect(world.densityAt(at(0.5, 3, 0.5))).toBeGreaterThan(0);
  for (let steps = 0; steps < 1000 && bodies.size > 0; steps++) {
    step();
    await destruction.idle();
  }
  expect([bodies.size, log.error]).toEqual([0, []]);
  return { world, log };
}

test('a piece falls, lands at the speed of its fall, and merges where it lies', async () => {
  const { world, log } = await fellPillar({ breakSpeed: Infinity });
  expect(log.impact).toHaveLength(1);
  expect(Math.abs(log.impact[0].speed - Math.sqrt(2 * 10 * 5))).toBeLessThan(0.3);
  expect(log.remove.map(({ cause }) => cause)).toEqual(['merged']);
  expect(world.raycast({ origin: at(0.5, 20, 0.5), direction: at(0, -1, 0) }).point.y).toBeCloseTo(8, 0);
});

test('a hard landing breaks a piece into fragments of the same volume, which all merge', async () => {
  const { log } = await fellPillar({ breakSpeed: 9 });
  const [whole, ...others] = log.remove;
  expect(whole.cause).toBe('broken');
  const merged = others.filter(({ cause }) => cause === 'merged');
  expect(merged.length).toBeGreaterThan(1);
  const dust = log.remove.flatMap(({ removed }) => Object.values(removed));
  const volumes = [...merged.map(({ piece }) => piece.volume), ...dust];
  expect(volumes.reduce((sum, volume) => sum + volume)).toBeCloseTo(whole.piece.volume, 6);
});
