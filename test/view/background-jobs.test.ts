import { setTimeout as sleep } from 'node:timers/promises';
import { field } from 'karst';
import { Skylight } from 'karst/three/tsl';
import { PerspectiveCamera } from 'three';
import { expect, onTestFinished, test, vi } from 'vitest';
import { drawn, FLAT, layer, openScatter, openWorld, settle, step } from '../scatter/support.js';
import { at, dig } from '../support/worlds.js';

vi.mock('../../src/features/daylight/propagation.js', () => ({
  daylightJob: {
    name: 'daylight',
    create: () => () => {
      throw new Error('The lamp is broken');
    },
  },
}));

test('a light job that fails is reported, and is not tried again and again', async () => {
  const world = await openWorld({ density: FLAT });
  const [skylight, camera, errors] = [new Skylight(world), new PerspectiveCamera(), []];
  onTestFinished(() => skylight.dispose());
  world.on('error', ({ code, message }) => errors.push([code, message]));
  for (skylight.update(camera); skylight.pending; skylight.update(camera)) await sleep(5);
  // One for each grid.
  expect(errors).toEqual(Array(2).fill(['worker-failed', 'The lamp is broken.']));
  expect(skylight.lightAt(at(0, 3, 0))).toBe(1);
});

test('what stood on a long span that was cut loose goes within two frames, and the meadow under it stays', async () => {
  const [stem, span] = [at(4, 60, 4), at(90, 4, 6)].map((size, i) => field.box({ center: at(0, 30 * i, 0), size }));
  const world = await openWorld({ density: field.min(FLAT, stem, span) });
  const [scatter, eye] = [openScatter(world, [layer(70, { density: 0.8 })]), at(0, 20, 0)];
  const count = (instances) => [true, false].map((isUp) => instances.filter(({ foot }) => foot.y > 25 === isUp).length);
  const [above, below] = count(await settle(scatter, eye));
  expect(above).toBeGreaterThan(200);
  const { detached } = await world.edit({ ...dig(at(0, 20, 0), 5), detach: true });
  step(scatter, eye);
  step(scatter, eye);
  expect([detached.length, ...count(drawn(scatter))]).toEqual([1, 0, below]);
});
