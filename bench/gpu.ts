// Voxelizing on a GPU, from the call to the model, beside the CPU in the same process.
import { createGpuBackend, type GpuBackend } from 'karst/gpu';
import { voxelize } from 'karst/voxelize';
import { findAdapter, hasTargets } from './headless/renderer.js';
import { checkSameWork, duration, median, type Row } from './measure.js';
import { benchBunny } from './voxelize-meshes.js';

const RESOLUTION = 256;
const TARGET_MILLISECONDS = 16;
const GPU_ROUNDS = 41;
const CPU_ROUNDS = 5;

export async function gpuRows(): Promise<Row[]> {
  const found = await findAdapter();
  if (!found?.isHardware) {
    return [{ measure: `Voxelize the bunny at ${RESOLUTION} on the GPU`, karst: 'skipped: no hardware adapter' }];
  }
  const { adapter, name: adapterName } = found;
  const device = await adapter.requestDevice();
  try {
    return [await voxelizingRow((await createGpuBackend({ device })) as GpuBackend, adapterName)];
  } finally {
    device.destroy();
  }
}

async function voxelizingRow(backend: GpuBackend, adapterName: string): Promise<Row> {
  const { name, mesh } = await benchBunny();
  const time = async (rounds: number, on: GpuBackend | null): Promise<{ times: number[]; volume: number }> => {
    const times: number[] = [];
    let volume = 0;
    for (let round = 0; round < rounds; round++) {
      const start = performance.now();
      ({ volume } = await voxelize(mesh, { resolution: RESOLUTION, backend: on }));
      times.push(performance.now() - start);
      const route = on?.lastVoxelizing;
      if (route?.on === 'cpu') throw new Error(`The GPU gave the job up: ${route.reason}`);
    }
    return { times, volume };
  };
  const own = await time(GPU_ROUNDS, backend);
  const cpu = await time(CPU_ROUNDS, null);
  checkSameWork('in volume', own.volume, cpu.volume, 0.005);

  const describe = (times: number[]): string =>
    `${duration(Math.min(...times))} (median ${duration(median(times))}, first ${duration(times[0])})`;
  const hasTarget = hasTargets(adapterName);
  return {
    measure: `Voxelize the ${name} at ${RESOLUTION} on ${adapterName}`,
    karst: describe(own.times),
    peer: `CPU: ${describe(cpu.times)}`,
    result: `${(median(cpu.times) / median(own.times)).toFixed(1)}×`,
    target: `median ${TARGET_MILLISECONDS} ms on an H100 or H200`,
    met: !hasTarget || median(own.times) <= TARGET_MILLISECONDS,
  };
}
