import { createWalker, createWorld, field } from 'karst';
import { expect, onTestFinished, test } from 'vitest';
import { formatPose, readSettings } from '../../demo/settings.js';
import { findSpawn } from '../../demo/spawn.js';

test('the URL sets the seed, camera, renderer and distance', () => {
  expect(readSettings('')).toEqual({ seed: 1, camera: undefined, renderer: 'auto', distance: 5000 });
  const camera = { eye: { x: 6e6, y: -20.5, z: 3 }, yaw: -135, pitch: 90 };
  expect(readSettings(`?seed=0&camera=${formatPose(camera)}&renderer=webgl2&distance=300&other=x`)).toEqual({
    seed: 0,
    camera,
    renderer: 'webgl2',
    distance: 300,
  });
  expect(readSettings('?camera=1,2,3').camera).toEqual({ eye: { x: 1, y: 2, z: 3 }, yaw: 0, pitch: 0 });
});

test.each([
  ...['', 'abc', '1.5', '-1', '1e3', '99999999999'].map((value) => ['seed', value]),
  ...['', '1,2', '1,,3', '1,2,3,4', '1,2,x', '1e9,0,0', '0,0,0,Infinity,0', '0,0,0,0,91'].map((v) => ['camera', v]),
  ...['', 'vulkan'].map((value) => ['renderer', value]),
  ...['', '0', '-5', 'NaN', '1e6'].map((value) => ['distance', value]),
])('%s=%s is refused, by name and value', (name, value) => {
  expect(() => readSettings(`?${name}=${value}`)).toThrow(new RegExp(`URL's ${name} must be .* but is "${value}"`));
});

test.each([0, 1, 2, 3, 42, 777, 123456, 2 ** 31 - 1])('seed %i starts on open ground with a view', async (seed) => {
  const world = await createWorld({ seed, workers: 0 });
  onTestFinished(() => world.dispose());
  const { eye, yaw } = findSpawn(world, 1.6);
  const sight = (x, y, z) => world.raycast({ origin: eye, direction: { x, y, z } })?.distance ?? Infinity;

  expect(sight(0, -1, 0)).toBeCloseTo(1.6, 1);
  expect(sight(0, 1, 0)).toBe(Infinity);
  const radians = (yaw * Math.PI) / 180;
  expect(sight(-Math.sin(radians), 0, -Math.cos(radians))).toBeGreaterThan(200);

  const walker = createWalker(world, { position: { ...eye, y: eye.y - 1.6 } });
  for (let frame = 0; frame < 30; frame++) walker.step(1 / 30, { velocity: { x: 0, y: 0, z: 0 } });
  expect(walker.grounded).toBe(true);
  expect(Math.hypot(walker.position.x - eye.x, walker.position.z - eye.z)).toBeLessThan(0.3);
});

test('where no ground is level, the player starts in the air', async () => {
  const world = await createWorld({ terrain: { density: field.sub(field.y, field.x) }, workers: 0 });
  onTestFinished(() => world.dispose());
  expect(world.densityAt(findSpawn(world, 1.6).eye)).toBeGreaterThan(0);
});
