import RAPIER from '@dimforge/rapier3d-compat';
import { createWalker, createWorld, field } from 'karst';
import { Vector3 } from 'three';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { Simulation } from '../../demo/destruction/simulation.js';
import { PRESETS } from '../../demo/world/presets.js';

const at = (x, y, z) => new Vector3(x, y, z);

beforeAll(() => RAPIER.init());

/** A ball of radius 500, with a 6 m cube cut loose a little above it in each of those directions. */
async function openPlanet(...ups) {
  const terrain = { density: field.sphere({ center: at(0, 0, 0), radius: 500 }) };
  const world = await createWorld({ terrain, workers: 0 });
  const simulation = new Simulation(RAPIER, world, PRESETS.planet, at(0, 510, 0));
  onTestFinished(() => {
    simulation.dispose();
    return world.dispose();
  });
  const box = (up, radius, side) => ({ type: 'box', center: up.clone().setLength(radius), size: at(side, side, side) });
  for (const up of ups) {
    await world.edit([box(up, 507, 6), box(up, 502, 4)].map((shape) => ({ type: 'build', shape })));
    await world.edit({ type: 'dig', shape: box(up, 501.7, 4.6), detach: true });
  }
  return { world, simulation };
}

test('on the planet, pieces fall toward its centre, wherever the player is', async () => {
  const ups = [at(0, -1, 0), at(1, 0, 0)];
  const { simulation } = await openPlanet(...ups);
  for (let frame = 0; frame < 30; frame++) simulation.advance(1 / 60, at(0, 0, 510));
  const velocities = [...simulation.destruction.pieces()].map(({ body }) => body.linvel());
  const errors = ups.map((up, i) => up.clone().multiplyScalar(7).add(velocities[i]).length());
  expect(Math.max(...errors)).toBeLessThan(0.3);
});

test('the player does not walk through a large piece', async () => {
  const { world, simulation } = await openPlanet(at(0, 1, 0));
  const walker = createWalker(world, { position: at(12, 500, 0) });
  for (let frame = 0; frame < 200; frame++) {
    simulation.advance(1 / 60, walker.position);
    const wayOut = simulation.wayOut(walker.position);
    if (wayOut) walker.moveTo(wayOut);
    walker.step(1 / 60, { velocity: at(-5, 0, 0) });
  }
  expect(walker.position.x).toSatisfy((x) => x > 3 && x < 4);
});
