// The demo's light, by its pixels. One scenery serves all the tests, as its shaders take long to build.
import { setTimeout as sleep } from 'node:timers/promises';
import { createWorld, field } from 'karst';
import { BoxGeometry, Mesh, PerspectiveCamera, Vector3 } from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { findAdapter, openScreen } from '../../bench/headless/renderer.js';
import { FrameUniforms, TOWARD_SUN } from '../../demo/scenery/light/frame-uniforms.js';
import { SKY_PRESETS } from '../../demo/scenery/light/sky-presets.js';
import { PRESETS } from '../../demo/scenery/presets.js';
import { QUALITIES } from '../../demo/scenery/quality.js';
import { Scenery } from '../../demo/scenery/scenery.js';
import { gpu } from '../gpu/dawn.js';
import { cuboid } from '../support/edits.js';

const SIDE = 48;
/** Where a float32 resolves only half a metre. */
const FAR = 6e6;
const GROUND = 30;
const at = (x, y, z) => new Vector3(FAR + x, y, z);
const brightness = ([red, green, blue]) => (red + green + blue) / 3;

describe.skipIf(!gpu)('far from the origin', () => {
  const camera = new PerspectiveCamera(60, 1, 0.15, 200);
  let [screen, world, scenery] = [];
  const complaints = [vi.spyOn(console, 'error'), vi.spyOn(console, 'warn')];

  beforeAll(async () => {
    screen = await openScreen(await findAdapter(), SIDE, SIDE);
    const terrain = { density: field.sub(field.y, GROUND), materials: [{ name: 'chalk', color: 0x909090 }] };
    world = await createWorld({ workers: 0, terrain });
    await world.edit([
      { type: 'build', material: 0, shape: cuboid(at(0, GROUND + 5, 0), new Vector3(4, 12, 4)) },
      { type: 'dig', shape: cuboid(at(0, GROUND - 12, -20), new Vector3(12, 8, 12)) },
      { type: 'dig', shape: cuboid(at(34, 15, 0), new Vector3(36, 33, 36)) },
      { type: 'dig', shape: cuboid(at(43, 0, 0), new Vector3(18, 30, 36)) },
    ]);
    camera.position.copy(at(0, GROUND, 0));
    const options = { preset: PRESETS.islands, quality: QUALITIES.low, distance: 120 };
    scenery = new Scenery(world, screen.renderer, camera, options);
  }, 120_000);

  afterAll(async () => {
    await world?.dispose();
    screen?.close();
  });

  /** Gives the colour at any point of the world that is in the picture. */
  async function look(eye, target, seconds = Infinity) {
    camera.position.copy(eye);
    camera.lookAt(target);
    scenery.stream();
    await world.idle();
    for (scenery.stream(); scenery.pending; scenery.stream()) await sleep(1);
    await screen.frame(() => scenery.draw(seconds));
    const pixels = await screen.pixels();
    return (point) => {
      const { x, y } = point.clone().project(camera);
      const start = 4 * (Math.floor(((1 - y) / 2) * SIDE) * SIDE + Math.floor(((1 + x) / 2) * SIDE));
      return [...pixels.subarray(start, start + 3)];
    };
  }

  test('a pillar casts a shadow, which stays put while a frame draws at most one map', async () => {
    const sunward = (metres) => at(0, GROUND, 0).addScaledVector(TOWARD_SUN.clone().setY(0).normalize(), metres);
    const expectShadow = (colorAt) => {
      const sunlit = [sunward(6), sunward(-16), at(7, GROUND, -6)].map((point) => brightness(colorAt(point)));
      // It is 11 m tall, under a sun at 44°.
      for (const point of [sunward(-4), sunward(-10)]) {
        expect(brightness(colorAt(point))).toBeLessThan(0.7 * Math.min(...sunlit));
        expect(brightness(colorAt(point))).toBeGreaterThan(20);
      }
    };
    expectShadow(await look(at(-4, GROUND + 28, -5), at(0, GROUND, -5)));
    for (const step of [1, 2, 3, 4]) {
      const { calls } = screen.renderer.info;
      expectShadow(await look(at(-4 - step, GROUND + 28, -5), at(0, GROUND, -5), 0.016));
      // The other three are the clouds, the picture and its tone mapping.
      expect(screen.renderer.info.calls - calls).toBeLessThanOrEqual(4);
    }
  }, 240_000);

  test('the lamp hardly shows by day', async () => {
    const [eye, ground] = [at(-9, GROUND + 2, 6), at(-9, GROUND, 8)];
    const unlit = brightness((await look(eye, ground))(ground));
    scenery.isLampOn = true;
    const lit = brightness((await look(eye, ground))(ground));
    scenery.isLampOn = false;
    expect(lit - unlit).toBeLessThan(20);
  }, 60_000);

  test('a cave is dark, also on the wall that faces the sun, and the lamp lights it', async () => {
    const [eye, wall] = [at(0, GROUND - 12, -17), at(0, GROUND - 12, -26)];
    const dark = await look(eye, wall);
    for (const y of [-3.8, 0, 3.8]) expect(brightness(dark(wall.clone().setY(wall.y + y)))).toBeLessThan(25);
    scenery.isLampOn = true;
    expect(brightness((await look(eye, wall))(wall))).toBeGreaterThan(60);
    scenery.isLampOn = false;
  }, 60_000);

  test('water covers the sea bed, and is bluer where it is deep', async () => {
    const colorAt = await look(at(33, 55, 0), at(34, 0, 0));
    const [shallow, deep] = [at(25, 0, -9), at(42, 0, -9)].map(colorAt);
    // The bed is grey, and even blue shade leaves it more than half as red as it is green.
    for (const [red, green] of [shallow, deep]) expect(green).toBeGreaterThan(2.5 * red);
    expect(deep[2] / deep[1]).toBeGreaterThan(1.1 * (shallow[2] / shallow[1]));
  }, 60_000);

  test('nothing is left after dispose, and three has no complaint', async () => {
    // Like the brush, it goes on to the next scenery.
    const guest = Object.assign(new Mesh(new BoxGeometry()), { frustumCulled: false });
    scenery.scene.add(guest);
    await screen.frame(() => scenery.draw(0));
    scenery.dispose();
    guest.geometry.dispose();
    // The renderer keeps its frame buffer and the triangle and two shaders that it tone maps with.
    expect(screen.renderer.info.memory).toMatchObject({ renderTargets: 1, textures: 2, geometries: 1, programs: 2 });
    for (const spy of complaints) expect(spy).not.toHaveBeenCalled();
  });
});

test("a planet's sun stays above one who walks around it, and mostly stands still", () => {
  const uniforms = new FrameUniforms(PRESETS.planet, SKY_PRESETS.planet);
  const sun = uniforms.towardSun.value;
  let moves = 0;
  for (let step = 0; step < 3000; step++) {
    const [up, before] = [new Vector3(Math.sin(step / 400), Math.cos(step / 400), 0), sun.clone()];
    uniforms.update(up.clone().multiplyScalar(505), 0.1);
    expect(sun.dot(up)).toBeGreaterThan(0.15);
    expect(sun.length()).toBeCloseTo(1);
    if (!sun.equals(before)) moves++;
  }
  expect(moves).toBeGreaterThan(1);
  expect(moves).toBeLessThan(300);
});
