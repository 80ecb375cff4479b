import { transfer } from 'comlink';
import { type ErrorCode, KarstError } from '../core/error.js';
import type { ModelData } from '../model/model.js';
import { forEachBlock } from '../storage/octree.js';
import { buildModel } from './build-model.js';
import type { VoxelizeJob } from './job.js';
import { startKernel } from './kernel.js';
import { advance } from './steps.js';

const REPORT_MILLISECONDS = 30;

/** A refusal is returned rather than thrown, which would lose its code and end the worker. */
export type Outcome = { model: ModelData } | { code: ErrorCode; message: string };

export interface VoxelizeService {
  voxelize(job: VoxelizeJob, kernel: WebAssembly.Module): Outcome;
}

/** What the worker offers. It reports the fraction that is done, starting with 0. */
export function createService(report: (fraction: number) => void): VoxelizeService {
  return {
    voxelize(job, kernel) {
      startKernel(kernel);
      const steps = buildModel(job);
      try {
        let step: IteratorResult<number, ModelData> = { value: 0 };
        for (; !step.done; step = advance(steps, REPORT_MILLISECONDS)) report(step.value);
        return transfer({ model: step.value }, buffersOf(step.value));
      } catch (error) {
        if (error instanceof KarstError) return { code: error.code as ErrorCode, message: error.message };
        throw error;
      }
    },
  };
}

function buffersOf({ blocks }: ModelData): Transferable[] {
  const buffers: Transferable[] = [];
  forEachBlock(
    blocks,
    () => true,
    ({ distances, colors }) => {
      for (const channel of [distances, colors]) {
        if (typeof channel === 'object') buffers.push(channel.buffer as ArrayBuffer);
      }
    },
  );
  return buffers;
}
