// Starts the demo: reads the URL, creates the renderer and the world, and runs the frame loop.
import { PerspectiveCamera } from 'three/webgpu';
import { createRenderer } from './drawing/graphics.js';
import { Game } from './game.js';
import { openWorld } from './saving/stores.js';
import { hasOnlyTouch } from './ui/dom.js';
import { showFailure } from './ui/messages.js';
import { readPlayerState } from './world/saved-data.js';
import { isCameraNew, readSettings } from './world/settings.js';

async function start(): Promise<void> {
  const settings = readSettings(location.search, hasOnlyTouch());
  const camera = Object.assign(new PerspectiveCamera(), { near: 0.15 });
  const [renderer, opened] = await Promise.all([createRenderer(settings.renderer, camera), openWorld(settings)]);
  if (!isCameraNew() && readPlayerState(opened.world)) settings.camera = undefined;
  const game = new Game(opened, renderer, camera, settings);

  const stop = (error: unknown): void => {
    renderer.setAnimationLoop(null);
    fail(error);
  };
  renderer.onDeviceLost = () => stop(new Error('The graphics device was lost. Reload the page to start again.'));
  let lastTime: number | undefined;
  await renderer.setAnimationLoop((time) => {
    try {
      game.frame((time - (lastTime ?? time)) / 1000);
      lastTime = time;
    } catch (error) {
      stop(error);
    }
  });
  // For the browser's console, and for scripts.
  Object.assign(window, { game });
}

function fail(error: unknown): void {
  console.error(error);
  showFailure(error);
}

start().catch(fail);
