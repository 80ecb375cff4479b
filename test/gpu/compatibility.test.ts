// WebGPU's compatibility level, which three.js asks for. terrain.test.ts runs on it throughout.
import { createGpuBackend } from 'karst/gpu';
import { RubbleView } from 'karst/rubble/three';
import { voxelize } from 'karst/voxelize';
import { AmbientLight, PerspectiveCamera, Scene } from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openScreen } from '../../bench/headless/renderer.js';
import { at, boxCells, modelFrom, open, SIZE, settle } from '../rubble/scene.js';
import { expectRefusal } from '../support/refusal.js';
import { compare, SOUND } from './cases.js';
import { gpu, newCompatibilityDevice } from './dawn.js';

describe.skipIf(!gpu)('at the compatibility level', () => {
  let device: GPUDevice;
  beforeAll(async () => {
    Object.assign(globalThis, (await import('webgpu')).globals);
    device = await newCompatibilityDevice({ maxStorageBuffersInVertexStage: 4 });
  });
  afterAll(() => device.destroy());

  test('voxelizing stays on the GPU, and agrees with the CPU', async () => {
    const backend = await createGpuBackend({ device });
    onTestFinished(() => backend.dispose());
    for (const name of ['a sphere with seams', 'a turned cube without a face', 'a block with a fin']) {
      const model = await voxelize(SOUND[name], { resolution: 16, backend });
      expect(backend.lastVoxelizing).toEqual({ on: 'gpu', cpuPasses: [] });
      const { volumeError, shareOff } = compare(model, await voxelize(SOUND[name], { resolution: 16 }));
      expect(Math.max(volumeError, shareOff), name).toBeLessThan(0.005);
    }
  });

  test('rubble lands, and is drawn with the four storage buffers that the manual asks for', async () => {
    const { rubble } = await open(device);
    const red = modelFrom(boxCells(4, 4, 4), () => 0xff0000);
    await rubble.add(red, { position: at(-0.4, 0.4, -2) });
    expect((await settle(rubble)).positions[0][1]).toBeCloseTo(SIZE / 2, 1);

    const screen = await openScreen({ adapter: { features: [], requestDevice: async () => device } }, 8, 8);
    const camera = new PerspectiveCamera(20);
    camera.position.y = 0.5;
    const view = new RubbleView(rubble, screen.renderer);
    view.update(camera);
    await screen.frame(() => screen.renderer.render(new Scene().add(view, new AmbientLight(0xffffff, 3)), camera));
    const [r, g] = (await screen.pixels()).subarray(4 * 36);
    expect([r > 150, g]).toEqual([true, 0]);

    // Compiling the simulation again would take seconds, so only the limits come from a device with the defaults.
    const plain = await newCompatibilityDevice();
    onTestFinished(() => plain.destroy());
    vi.spyOn(device, 'limits', 'get').mockReturnValue(plain.limits);
    await expectRefusal(() => new RubbleView(rubble, screen.renderer), 'unsupported', 'maxStorageBuffersInVertexStage');
  });
});
