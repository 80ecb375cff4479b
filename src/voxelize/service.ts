import type { ModelData } from '../model/model.js';
import { buildModel } from './build-model.js';
import type { VoxelizeJob } from './job.js';
import { startKernel } from './kernel.js';
import { buffersOf, type Outcome, runToOutcome } from './outcome.js';

export interface VoxelizeService {
  voxelize(job: VoxelizeJob, kernel: WebAssembly.Module): Outcome<ModelData>;
}

/** What the worker offers. */
export function createService(report: (fraction: number) => void): VoxelizeService {
  return {
    voxelize(job, kernel) {
      startKernel(kernel);
      return runToOutcome(buildModel(job), report, buffersOf);
    },
  };
}
