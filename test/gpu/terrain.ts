// One device and backend for the terrain's tests, since compiling the kernels takes an emulator seconds.
import { createGpuBackend } from 'karst/gpu';
import { checkTerrain } from '../../src/field/terrain.js';
import { mayHaveSurface } from '../../src/gpu/terrain/culling.js';
import { compileField } from '../../src/gpu/terrain/field.js';
import { GpuMesher } from '../../src/gpu/terrain/mesher.js';
import { chunkOf, kernelFor } from '../support/worlds.js';
import { gpu, newDevice } from './dawn.js';

export const device = gpu && (await newDevice());
export const backend = gpu && (await createGpuBackend({ device }));

/** `limits` stand in for the device's. */
export async function gpuMesherFor(terrain, { seed = 0, voxelSize = 1, limits = device.limits } = {}) {
  const kernel = kernelFor(terrain, { seed, voxelSize });
  const { code, tables } = compileField({ terrain: checkTerrain(terrain), seed, voxelSize });
  const limited = new Proxy(device, {
    get: (target, key) => (key === 'limits' ? limits : (target[key].bind?.(target) ?? target[key])),
  });
  const own = new GpuMesher(limited, await backend.terrainKernels.for(code), tables, kernel.image);
  return {
    async mesh(slots, edits = null) {
      const verdicts = mayHaveSurface(kernel, slots, edits);
      const live = slots.filter((_, i) => verdicts[i]);
      return (await own.mesh(live, edits)).map((packed, i) => chunkOf(kernel, live[i], packed)).filter(Boolean);
    },
    dispose: () => own.dispose(),
  };
}

export async function meshSlotsOnGpu(terrain, options, slots, edits = null) {
  const own = await gpuMesherFor(terrain, options);
  return own.mesh(slots, edits).finally(own.dispose);
}
