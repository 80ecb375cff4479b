import type { Backend } from '../../base/backend.js';
import type { ModelData } from '../../volume/model/model.js';
import type { VoxelizeJob } from './job.js';

export interface VoxelizingBackend extends Backend {
  /** Null, as for a lost device or a job that is too large for it, hands the job to the CPU: leave it unchanged. */
  voxelize(
    job: VoxelizeJob,
    signal: AbortSignal | undefined,
    report: (fraction: number) => void,
  ): Promise<ModelData | null>;
}
