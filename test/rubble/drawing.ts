import { createRubble } from 'karst/rubble';
import { RubbleView } from 'karst/rubble/three';
import { TerrainView } from 'karst/three';
import { DirectionalLight, PerspectiveCamera, Scene } from 'three/webgpu';
import { expect, test } from 'vitest';
import { expectCollected } from '../support/collected.js';
import { at, box, boxCells, modelFrom, open, SIZE, settle } from './scene.js';

export const PIXELS = 48;
/** Not whole, or a sample of the world would lie midway between red and blue, and be baked as either. */
const FAR = 6e6 + 0.03;

export function drawingCases(screen) {
  test('cubes are lit in their colours far from the origin, and a baked model is in every frame', async () => {
    const { world, rubble } = await open(screen.device, { capacity: 4096 });
    const model = modelFrom(boxCells(14, 14, 14), ([x]) => (x < 7 ? 0xff0000 : 0x0000ff));
    await rubble.add(model, { position: at(FAR - 6.5 * SIZE, SIZE / 2, -13.5 * SIZE) });
    // The near face spans half of the picture.
    const camera = new PerspectiveCamera(90, 1, 0.1, 100);
    camera.position.set(FAR, 1.75, 3.5);
    const terrain = new TerrainView(world, { viewDistance: 16, fadeTime: 0 });
    expect(() => new RubbleView(rubble, {})).toThrow(/renderer must be a WebGPURenderer/);
    const view = new RubbleView(rubble, screen.renderer, terrain);
    const light = new DirectionalLight(0xffffff, 3);
    light.position.set(0, 0, 1);
    const scene = new Scene().add(terrain, view, light);
    const middleRow = async () => {
      terrain.update(camera);
      view.update(camera);
      await screen.frame(() => screen.renderer.render(scene, camera));
      const row = (await screen.pixels()).subarray(2 * PIXELS * PIXELS);
      return Array.from({ length: PIXELS }, (_, x) => (row[4 * x] > 100 ? 'r' : row[4 * x + 2] > 100 ? 'b' : '.')).join(
        '',
      );
    };
    const whole = `${'.'.repeat(12)}${'r'.repeat(12)}${'b'.repeat(12)}${'.'.repeat(12)}`;
    expect(await middleRow()).toBe(whole);
    light.position.z = -1;
    expect(await middleRow()).toBe('.'.repeat(PIXELS));
    light.position.z = 1;

    await settle(rubble);
    await rubble.bake();
    expect(rubble.counts.voxels).toBe(14 ** 3);
    for (let frame = 0; frame < 20 && rubble.counts.voxels > 0; frame++) {
      expect(await middleRow()).toMatch(/r{9}.*b{3}/);
      await world.idle();
    }
    expect(rubble.counts.voxels).toBe(0);

    // The buffers are the rubble's, and outlive a view.
    view.dispose();
    await rubble.add(model, { position: at(0, 9, 0) });
    expect((await rubble.read()).colors).toHaveLength(14 ** 3);
    terrain.dispose();
  });

  test('a device, a renderer and a world that live on keep neither a disposed view nor disposed rubble', async () => {
    const { world, rubble } = await open(screen.device);
    const [scene, camera] = [new Scene(), new PerspectiveCamera()];
    const terrain = new TerrainView(world, { viewDistance: 16 });
    async function drawOnce(drawn) {
      const view = new RubbleView(drawn, screen.renderer, terrain);
      await drawn.add(box(2, 2, 2), { position: at(0, 0, -3) });
      view.update(camera);
      await screen.frame(() => screen.renderer.render(scene.add(view), camera));
      return view;
    }
    async function useAndDispose() {
      const own = await createRubble(world, { device: screen.device, capacity: 256 });
      const views = [await drawOnce(rubble), await drawOnce(own)];
      views[0].dispose();
      own.dispose();
      return [own, own.simulation, ...views].map((each) => new WeakRef(each));
    }
    const references = await useAndDispose();
    await screen.frame(() => screen.renderer.render(scene, camera));
    await expectCollected(references);
    terrain.dispose();
  });
}
