import type { Service } from '../../base/threads/service.js';
import type { Steps } from '../../base/threads/steps.js';
import type { ModelData } from '../../volume/model/model.js';
import { buildModel } from './build-model.js';
import { transferModel } from './finish-model.js';
import type { VoxelizeJob } from './job.js';
import { startKernel } from './kernel.js';

const jobs = {
  *buildModel(job: VoxelizeJob): Steps<ModelData> {
    return transferModel(yield* buildModel(job));
  },
};

export const voxelizerService: Service<WebAssembly.Module, typeof jobs> = {
  name: 'voxelizer',
  create(kernel) {
    startKernel(kernel);
    return jobs;
  },
};
