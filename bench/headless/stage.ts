// The demo's scenery on a screen with no page around it.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Backend, createWorld, type World } from 'karst';
import type { LandscapeOptions } from 'karst/landscape';
import { PerspectiveCamera } from 'three/webgpu';
import { Scenery } from '../../demo/drawing/scenery.js';
import { type Pose, placeCamera } from '../../demo/world/pose.js';
import { PRESETS, type PresetName } from '../../demo/world/presets.js';
import type { Screen } from './renderer.js';

export interface Stage {
  readonly world: World;
  readonly camera: PerspectiveCamera;
  readonly scenery: Scenery;
  /** Moves the camera, and waits until nothing more would change. */
  goTo(pose: Pose): Promise<void>;
  /** RGBA, from the top row down. */
  picture(): Promise<Uint8Array>;
  close(): Promise<void>;
}

export async function openStage(
  screen: Screen,
  name: PresetName,
  seed: number,
  options: LandscapeOptions,
  backend?: Backend | null,
): Promise<Stage> {
  const [preset, { renderer }] = [PRESETS[name], screen];
  const { width, height } = renderer.domElement;
  const world = await createWorld({ seed, terrain: preset.terrain(), backend });
  const camera = new PerspectiveCamera(62, width / height, 0.15);
  const scenery = new Scenery(world, renderer, camera, options);
  return {
    world,
    camera,
    scenery,
    async goTo(pose) {
      placeCamera(camera, preset, pose);
      scenery.stream();
      await world.idle();
      for (scenery.stream(); scenery.pending; scenery.stream()) await sleep(1);
    },
    async picture() {
      await screen.frame(() => scenery.draw(Infinity));
      return screen.pixels();
    },
    close() {
      scenery.dispose();
      return world.dispose();
    },
  };
}
