// Runs the README's example on a screen with no page, and takes its picture.
import { setTimeout as sleep } from 'node:timers/promises';
import * as karst from 'karst';
import { Landscape } from 'karst/landscape';
import * as THREE from 'three/webgpu';
import type { Screen } from '../bench/headless/renderer.js';
import { runSample } from './run-sample.js';

interface Example {
  readonly world: karst.World;
  readonly landscape: Landscape;
  readonly camera: THREE.Camera;
}

/** RGBA, from the top row down. */
export async function drawReadme(screen: Screen): Promise<Uint8Array> {
  const { renderer } = screen;
  let drawFrame = (): void => {};
  Object.assign(renderer, { setAnimationLoop: (loop: () => void) => (drawFrame = loop) });
  const { width: innerWidth, height: innerHeight } = renderer.domElement;
  const WebGPURenderer = new Proxy(THREE.WebGPURenderer, { construct: () => renderer });
  const { world, landscape, camera } = await runSample<Example>('README.md', 'new Landscape', {
    modules: { karst, 'karst/landscape': { Landscape }, 'three/webgpu': { ...THREE, WebGPURenderer } },
    globals: { innerWidth, innerHeight, document: { body: { appendChild: () => ({}) } } },
    exported: ['world', 'landscape', 'camera'],
  });
  landscape.stream(camera);
  await world.idle();
  for (landscape.stream(camera); landscape.pending; landscape.stream(camera)) await sleep(1);
  await screen.frame(drawFrame);
  const pixels = await screen.pixels();
  landscape.dispose();
  await world.dispose();
  return pixels;
}
