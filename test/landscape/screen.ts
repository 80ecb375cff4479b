// A landscape on a tiny screen, under Node and Dawn.
import { setTimeout as sleep } from 'node:timers/promises';
import { Landscape } from 'karst/landscape';
import { PerspectiveCamera, Scene } from 'three/webgpu';
import { findAdapter, openScreen } from '../../bench/headless/renderer.js';

const SIDE = 48;

export const brightness = ([red, green, blue]) => (red + green + blue) / 3;

/** `close` disposes of the world too. */
export async function openLandscape(world, options) {
  const screen = await openScreen(await findAdapter(), SIDE, SIDE);
  const landscape = new Landscape(world, screen.renderer, options);
  const [scene, camera] = [new Scene().add(landscape), new PerspectiveCamera(60, 1, 0.15, 1000)];

  const draw = (seconds) =>
    screen.frame(() => {
      landscape.update(camera, seconds);
      screen.renderer.render(scene, camera);
    });

  /** Gives the colour at any point of the world that is in the picture. */
  async function look(eye, target, seconds = Infinity) {
    camera.position.copy(eye);
    camera.lookAt(target);
    landscape.stream(camera);
    await world.idle();
    for (landscape.stream(camera); landscape.pending; landscape.stream(camera)) await sleep(1);
    await draw(seconds);
    const pixels = await screen.pixels();
    return (point) => {
      const { x, y } = point.clone().project(camera);
      const start = 4 * (Math.floor(((1 - y) / 2) * SIDE) * SIDE + Math.floor(((1 + x) / 2) * SIDE));
      return [...pixels.subarray(start, start + 3)];
    };
  }

  async function close() {
    await world.dispose();
    screen.close();
  }

  return { screen, landscape, scene, camera, draw, look, close };
}
