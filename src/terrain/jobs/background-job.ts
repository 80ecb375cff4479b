// A feature's work on a world's field. It gets a worker of its own, so that games without the feature do not ship its code.
import type { Service } from '../../base/threads/service.js';
import type { Kernel } from '../../kernels/kernel.js';
import { kernelFor, type WorldSetup } from './worker-jobs.js';

export interface BackgroundJob<Input, Result> {
  readonly name: string;
  /** Default 1. The job gets this many workers, or half as many as the world has if that is fewer. */
  readonly maxThreads?: number;
  /** Called once on each thread that runs the job. */
  create(kernel: Kernel): (input: Input) => Result;
}

export interface JobRunner<Input, Result> {
  run(input: Input): Result;
}

/** What the job's worker script serves. */
export function serviceOf<Input, Result>(
  job: BackgroundJob<Input, Result>,
): Service<WorldSetup, JobRunner<Input, Result>> {
  return { name: job.name, create: (setup) => ({ run: job.create(kernelFor(setup)) }) };
}
