import { setTimeout as sleep } from 'node:timers/promises';
import { field } from 'karst';
import { Skylight } from 'karst/three/tsl';
import { PerspectiveCamera } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { cuboid } from '../support/edits.js';
import { FakeWorker } from '../support/fake-workers.js';
import { expectRefusal } from '../support/refusal.js';
import { at, build, dig, groundAt, HILLS, ORIGIN, openWorld } from '../support/worlds.js';

const tunnel = (from, to, radius = 3) => ({ type: 'dig', shape: { type: 'capsule', from, to, radius } });

async function lit(world, eye, skylight = new Skylight(world)) {
  onTestFinished(() => skylight.dispose());
  const camera = new PerspectiveCamera();
  camera.position.copy(eye);
  for (skylight.update(camera); skylight.pending; skylight.update(camera)) await sleep(5);
  return skylight;
}

test('open ground has full light all over, whichever way is up', async () => {
  const planet = await openWorld(field.sphere({ center: ORIGIN, radius: 150 }));
  for (const up of [at(0, -1, 0), at(0.6, 0, 0.8)]) {
    const skylight = await lit(planet, at(152 * up.x, 152 * up.y, 152 * up.z));
    for (let i = -20; i < 20; i++) {
      const [x, y, z] = [up.x + i / 130, up.y + i / 170, up.z - i / 110];
      const scale = 151.5 / Math.hypot(x, y, z);
      expect(skylight.lightAt(at(x * scale, y * scale, z * scale))).toBeGreaterThan(0.99);
    }
  }
});

test.each([0, 6e6])('a tunnel darkens with depth, and a shaft lets the day in (%d m out)', async (far) => {
  const world = await openWorld(field.sub(field.x, far), { workers: far ? 1 : 0 });
  await world.edit(tunnel(at(far + 5, 0, 0), at(far - 400, 0, 0)));
  const skylight = await lit(world, at(far - 20, 0, 0));
  const [mouth, near, deep] = [1, -10, -40].map((x) => skylight.lightAt(at(far + x, 0, 0)));
  expect(mouth).toBeGreaterThan(0.95);
  expect(near).toBeGreaterThan(0.15);
  expect(near).toBeLessThan(0.6);
  expect(deep).toBeLessThan(0.03);
  // The tunnel leaves both grids, and no light comes in that way.
  for (let x = -50; x > -240; x -= 5) expect(skylight.lightAt(at(far + x, 0, 0))).toBeLessThan(0.03);

  await world.edit({ type: 'dig', shape: cuboid(at(far - 20, 0, 25), at(60, 46, 46)) });
  await lit(world, at(far - 20, 0, 0), skylight);
  expect(skylight.lightAt(at(far - 40, 0, 0))).toBeGreaterThan(0.3);
});

test('a sealed room under a thin roof is dark, and the roof is not', async () => {
  const world = await openWorld(field.y);
  await world.edit({ type: 'dig', shape: cuboid(at(0, -8, 0), at(30, 10, 30)) });
  const skylight = await lit(world, at(0, -8, 0));
  expect([-12, -4.6, 1.6].map((y) => skylight.lightAt(at(0.3, y, 0.7)).toFixed(2))).toEqual(['0.00', '0.00', '1.00']);
});

test('a hall that meets the sky at the side of the fine grid stays dark further in', async () => {
  const world = await openWorld(field.y);
  // The grid's side is at x = 94. The shaft lies in it, and the hall runs along it.
  await world.edit([
    { type: 'dig', shape: cuboid(at(84, -40, 16), at(30, 20, 150)) },
    { type: 'dig', shape: cuboid(at(94, -20, -50), at(6, 50, 6)) },
  ]);
  const skylight = await lit(world, at(30, 0, 16));
  expect(skylight.lightAt(at(82, -40, 40))).toBeLessThan(0.03);
});

test('after moves and edits, the light is that of a fresh start', async () => {
  const world = await openWorld(HILLS);
  const skylight = new Skylight(world);
  const ground = groundAt(world, 40, 0);
  for (const x of [-100, -30, 30]) {
    const moving = lit(world, at(x, 0, 0), skylight);
    await world.edit([dig(at(x, ground.y - 6, 3), 9), build(at(x + 20, ground.y + 12, -5), 8)]);
    await moving;
  }
  await lit(world, at(48, 16, 16), skylight);
  const fresh = await lit(world, at(48, 16, 16));
  const line = (light) => Array.from({ length: 80 }, (_, i) => light.lightAt(at(i, ground.y - 8 + i / 9, 2)));
  expect(line(skylight)).toEqual(line(fresh));
  expect(new Set(line(fresh)).size).toBeGreaterThan(10);
});

test('a flight hands its grids back to be filled again, and outlives a worker that dies with one', async () => {
  let jobs = 0;
  const createWorker = () => {
    const worker = new FakeWorker({ before: (method) => method === 'daylight' && ++jobs === 4 && worker.die() });
    const { postMessage } = worker;
    return Object.assign(worker, { postMessage: (data, transfer) => postMessage(structuredClone(data, { transfer })) });
  };
  const world = await openWorld(field.y, { workers: 1, createWorker });
  await world.edit(tunnel(at(0, 0, 0), at(200, -60, 0)));
  const [skylight, grids] = [new Skylight(world), []];
  for (const x of [0, 64, 128, 192]) {
    await lit(world, at(x, 0, 0), skylight);
    grids.push(skylight.textures[0].image.data);
  }
  expect(jobs).toBeGreaterThan(4);
  expect(grids.slice(0, 2).map(({ length }) => length)).toEqual([0, 0]);
  expect([2, -58].map((y) => skylight.lightAt(at(192, y, 0)).toFixed(1))).toEqual(['1.0', '0.0']);
});

test('bad input is refused, and a world may end first', async () => {
  const world = await openWorld(field.y);
  await expectRefusal(() => new Skylight({}), 'invalid-argument', 'world');
  const skylight = new Skylight(world);
  await expectRefusal(() => skylight.update(), 'invalid-argument', 'camera');
  await expectRefusal(() => skylight.lightAt(at(Number.NaN, 0, 0)), 'invalid-argument', 'point');
  const lost = new PerspectiveCamera().translateX(Number.NaN);
  await expectRefusal(() => skylight.update(lost), 'invalid-argument', 'camera.position');
  skylight.update(new PerspectiveCamera());
  await world.dispose();
  skylight.dispose();
  await expectRefusal(() => skylight.update(new PerspectiveCamera()), 'disposed', 'Skylight');
});
