// What a backend does around the kernels: fills, colours, progress, cancelling, and giving way to the CPU.
import { createGpuBackend, type GpuBackend } from 'karst/gpu';
import { voxelize } from 'karst/voxelize';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { colorIn, HAS_COLOR, sampleIndex } from '../../src/volume/block.js';
import { blockAt } from '../../src/volume/octree.js';
import { expectCollected } from '../support/collected.js';
import { box, merge } from '../support/meshes.js';
import { build, samplesOf } from '../voxelize/oracles.js';
import { compare, cube, octahedron } from './cases.js';
import { gpu, isEmulated, newDevice } from './dawn.js';

// So that these small models come back in several reads, as large ones do.
vi.mock('../../src/gpu/voxelize/layout.js', async (original) => ({ ...(await original()), BLOCKS_PER_READ: 3 }));

afterEach(() => vi.unstubAllGlobals());

test.each(
  Object.entries({
    'no navigator': undefined,
    'no WebGPU': {},
    'no adapter': { gpu: { requestAdapter: async () => null } },
    'a refused device': {
      gpu: { requestAdapter: async () => ({ info: {}, requestDevice: () => Promise.reject(new Error()) }) },
    },
  }),
)('with %s there is no backend, and null means the CPU', async (_name, navigator) => {
  vi.stubGlobal('navigator', navigator);
  const backend = await createGpuBackend();
  expect(backend).toBeNull();
  expect((await voxelize(cube, { resolution: 4, backend })).id).toBe(build(cube, 4).id);
});

test('a device that was not awaited is refused', async () => {
  await expect(createGpuBackend({ device: Promise.resolve() })).rejects.toThrow('options.device');
});

test('an unknown option is refused by name', async () => {
  await expect(createGpuBackend({ adapter: {} })).rejects.toThrow('Unknown member "adapter"');
});

test.each([
  [{ isFallbackAdapter: true, vendor: 'acme' }, false],
  [{ vendor: 'mesa', description: 'llvmpipe (LLVM 15.0.6, 256 bits)' }, false],
  [{ isFallbackAdapter: false, vendor: 'nvidia', architecture: 'hopper' }, true],
])('without a device, a backend is made only on hardware: %j', async (info, isMade) => {
  const requestDevice = vi.fn(async () => ({ limits: {}, lost: new Promise(() => {}) }));
  vi.stubGlobal('navigator', { gpu: { requestAdapter: async () => ({ info, requestDevice }) } });
  expect((await createGpuBackend()) !== null).toBe(isMade);
  expect(requestDevice).toHaveBeenCalledTimes(Number(isMade));
});

test.skipIf(!gpu || !isEmulated)('SwiftShader is declined', async () => {
  vi.stubGlobal('navigator', { gpu });
  expect(await createGpuBackend()).toBeNull();
});

describe.skipIf(!gpu)('on the GPU', () => {
  const resolution = 12;
  let device: GPUDevice;
  let backend: GpuBackend;
  beforeAll(async () => {
    device = await newDevice();
    backend = await createGpuBackend({ device });
  });
  afterAll(() => device.destroy());

  test('a shell is the outer two voxels', async () => {
    const model = await voxelize(cube, { resolution, fill: 'shell', backend });
    expect(backend.lastVoxelizing).toEqual({ on: 'gpu', cpuPasses: ['fill'] });
    expect(model.volume).toBeCloseTo(1 - (8 / 12) ** 3, 2);
    expect(compare(model, build(cube, resolution, 'shell')).worst).toBeLessThan(0.01);
  });

  test('a seed fills only its own room, and one outside is refused as on the CPU', async () => {
    const rooms = merge(cube, box([1.5, 0, 0], [2.5, 1, 1]));
    const from = (x) => ({ resolution: 20, fill: { seeds: [{ x, y: 0.5, z: 0.5 }] }, backend });
    const model = await voxelize(rooms, from(0.5));
    expect(backend.lastVoxelizing).toEqual({ on: 'gpu', cpuPasses: ['fill'] });
    expect(model.volume).toBeCloseTo(2 - (4 / 8) ** 3, 2);
    const refusal = { code: 'invalid-argument', message: expect.stringContaining('leaks') };
    await expect(voxelize(rooms, from(1.25))).rejects.toMatchObject(refusal);
  });

  test('each part has the colour of its material throughout', async () => {
    const colors = [0xff0000, 0x0000ff];
    const mesh = {
      ...merge(cube, box([2, 0, 0], [3, 1, 1])),
      materials: colors.map((color) => ({ color })),
      triangleMaterials: new Uint16Array(24).fill(1, 12),
    };
    const model = await voxelize(mesh, { resolution: 24, backend });
    expect(backend.lastVoxelizing).toEqual({ on: 'gpu', cpuPasses: ['color'] });
    const solid = samplesOf(model).filter(({ distance }) => distance < 0);
    expect(solid).toHaveLength(2 * 8 ** 3);
    expect(solid.map(({ cell }) => colorIn(blockAt(model.blocks, ...cell), sampleIndex(...cell)))).toEqual(
      solid.map(({ point }) => HAS_COLOR | colors[Number(point[0] > 1.5)]),
    );
  });

  test('progress rises from 0 to 1', async () => {
    const fractions = [];
    await voxelize(octahedron, { resolution, backend, onProgress: (fraction) => fractions.push(fraction) });
    expect(backend.lastVoxelizing.on).toBe('gpu');
    expect(fractions.length).toBeGreaterThan(5);
    expect(fractions).toEqual([...new Set([0, ...fractions, 1])].sort((a, b) => a - b));
  });

  test.each([0, 0.3, 0.7])('cancelling at %f stops the work, and spares the job behind it', async (when) => {
    const submit = vi.spyOn(device.queue, 'submit');
    const expected = await voxelize(octahedron, { resolution, backend });
    submit.mockClear();
    await voxelize(octahedron, { resolution, backend });
    const submitsPerJob = submit.mock.calls.length;

    const controller = new AbortController();
    const onProgress = (fraction) => {
      if (fraction < when) return;
      controller.abort();
      submit.mockClear();
    };
    const cancelled = voxelize(cube, { resolution, fill: 'shell', backend, onProgress, signal: controller.signal });
    const next = voxelize(octahedron, { resolution, backend });
    await expect(cancelled).rejects.toMatchObject({ code: 'aborted' });
    expect((await next).id).toBe(expected.id);
    expect(submit).toHaveBeenCalledTimes(submitsPerJob);
    submit.mockRestore();
  });

  test('a device that lives on does not keep a disposed backend', async () => {
    async function useAndDispose() {
      const own = Object.assign(await createGpuBackend({ device }), { voxelKernels: backend.voxelKernels });
      await voxelize(cube, { resolution: 4, backend: own });
      own.dispose();
      await voxelize(cube, { resolution: 4, backend: own });
      return new WeakRef(own);
    }
    await expectCollected([await useAndDispose()]);
  });

  // These two come last, as they end the device. Compiling for a new one takes seconds in software.
  test('a device that is lost in mid-job hands that job to the CPU', async () => {
    const onProgress = (fraction) => fraction > 0.3 && device.destroy();
    expect((await voxelize(octahedron, { resolution, backend, onProgress })).id).toBe(build(octahedron, resolution).id);
    expect(backend.lastVoxelizing.on).toBe('cpu');
  });

  test('a device that was lost before the job, or before the backend, is not used', async () => {
    device.destroy();
    await device.lost;
    for (const each of [backend, await createGpuBackend({ device })]) {
      expect((await voxelize(octahedron, { resolution, backend: each })).id).toBe(build(octahedron, resolution).id);
      expect(each.lastVoxelizing).toEqual({ on: 'cpu', reason: 'The device was lost.' });
    }
  });
});
