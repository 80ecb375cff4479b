// The engine's own suites, with every world and mesh on the GPU.
import { afterAll, beforeEach, describe } from 'vitest';
import { mesher } from '../support/worlds.js';
import { gpu, isEmulated } from './dawn.js';
import { backend, device, meshSlotsOnGpu } from './terrain.js';

/** An emulator takes a hundred times as long as the CPU, so it runs one case of each kind. Hardware runs them all. */
const SAMPLE = [
  /0\.3 m > transition mask 21 /,
  /0\.3 m > six LODs/,
  /bad normal > (y = 8$|a checkerboard)/,
  /vertices carry their material/,
  /0\.3 m > a 'sphere' is built/,
  /gradient of 20,/,
  /normals agree across chunks/,
  /6,000 km out, with voxels of 0\.7/,
];

Object.assign(mesher, { backend, meshSlots: meshSlotsOnGpu });
afterAll(() => device?.destroy());

describe.skipIf(!gpu)('terrain on the GPU', async () => {
  describe('as the CPU is tested', async () => {
    beforeEach(({ task, skip }) => {
      const isLeftOut =
        isEmulated && !process.env.KARST_ALL_GPU_TESTS && !SAMPLE.some((kind) => kind.test(task.fullTestName));
      skip(isLeftOut, 'slow on an emulated GPU; KARST_ALL_GPU_TESTS=1 runs it');
    });
    await import('../engine/mesher.test.js');
    await import('../engine/edits.test.js');
  });
  await import('./terrain-cases.js');
  await import('./terrain-changes.js');
});
