import { setTimeout as sleep } from 'node:timers/promises';
import { createWorld, terrains } from 'karst';
import { Vector3 } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { gpu } from '../gpu/dawn.js';
import { openLandscape } from './screen.js';

const OPTIONS = { quality: 'low', viewDistance: 40, clouds: false, darkCaves: false, plants: [{ kind: 'grass' }] };
const [EYE, TARGET] = [new Vector3(0, 2, 0), new Vector3(0, 0, -4)];

async function open(progressive) {
  const opened = await openLandscape(await createWorld({ workers: 1, terrain: terrains.flat() }), {
    ...OPTIONS,
    progressive,
  });
  onTestFinished(opened.close);
  return opened;
}

test.skipIf(!gpu)(
  'a progressive landscape builds its large shaders in the background, and ends with the same picture',
  async () => {
    const { screen, landscape, camera, draw } = await open(true);
    const { device } = screen;
    const [atOnce, inBackground] = ['createRenderPipeline', 'createRenderPipelineAsync'].map((name) => {
      const [labels, create] = [[], device[name].bind(device)];
      device[name] = (descriptor) => labels.push(descriptor.label) && create(descriptor);
      return labels;
    });
    camera.position.copy(EYE);
    camera.lookAt(TARGET);
    do await Promise.all([draw(0), sleep(20)]);
    while (landscape.pending || !inBackground.join().includes('terrain'));
    await draw(Infinity);
    const pixels = await screen.pixels();
    expect(inBackground.join()).toMatch(/grass.*terrain|terrain.*grass/);
    expect(atOnce.join()).not.toMatch(/terrain|grass/);

    const plain = await open(false);
    await plain.look(EYE, TARGET);
    const differences = (await plain.screen.pixels()).filter((byte, i) => Math.abs(byte - pixels[i]) > 8);
    // Tufts that overlap may be drawn in another order.
    expect(differences.length / pixels.length).toBeLessThan(0.02);
    expect(new Set(pixels.subarray(-4 * 48 * 4)).size).toBeGreaterThan(40);
  },
);
