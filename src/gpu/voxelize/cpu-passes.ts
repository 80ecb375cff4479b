// The passes that a job on the GPU may leave to the CPU, as a service.
import type { Service } from '../../base/threads/service.js';
import type { Steps } from '../../base/threads/steps.js';
import type { TaskWorker } from '../../base/threads/task-worker.js';
import { transferModel } from '../../import/voxelizer/finish-model.js';
import { startKernel } from '../../import/voxelizer/kernel.js';
import type { ModelData } from '../../volume/model/model.js';
import { finish } from './finish.js';
import { repair } from './repair.js';

const jobs = {
  repair,
  *finish(...input: Parameters<typeof finish>): Steps<ModelData> {
    return transferModel(yield* finish(...input));
  },
};

export type CpuPasses = TaskWorker<typeof jobs, WebAssembly.Module>;

export const cpuPassesService: Service<WebAssembly.Module, typeof jobs> = {
  name: 'cpu-passes',
  create(kernel) {
    startKernel(kernel);
    return jobs;
  },
};
