import { throwIfAborted, unlessAborted } from '../core/signal.js';
import type { ModelData } from '../model/model.js';
import { Connection } from '../workers/connection.js';
import type { WorkerLike } from '../workers/platform.js';
import { buildModel } from './build-model.js';
import type { VoxelizeJob } from './job.js';
import { loadKernel } from './load-kernel.js';
import { type Outcome, resultOf } from './outcome.js';
import type { VoxelizeService } from './service.js';
import { runInSlices } from './steps.js';

/** How long the worker waits for another job, which it would run on code that is already optimised. */
const LINGER_MILLISECONDS = 5000;

type Report = (fraction: number) => void;

/** Runs jobs one after another, so that a folder of models does not need the memory of all at once. */
export class Runner {
  private connection: Connection<VoxelizeService> | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  private report: Report | null = null;
  private linger: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly createWorker: () => WorkerLike) {}

  run(job: VoxelizeJob, signal: AbortSignal | undefined, report: Report): Promise<ModelData> {
    const result = this.queue.then(async () => {
      const kernel = await loadKernel();
      throwIfAborted(signal);
      const outcome = await this.runInWorker(job, kernel, signal, report);
      return outcome ? resultOf(outcome) : runInSlices(buildModel(job), signal, report);
    });
    // Neither the model nor the error may stay reachable from here.
    const forget = (): void => undefined;
    this.queue = result.then(forget, forget);
    return unlessAborted(result, signal);
  }

  /** Null if no worker would start. */
  private async runInWorker(
    job: VoxelizeJob,
    kernel: WebAssembly.Module,
    signal: AbortSignal | undefined,
    report: Report,
  ): Promise<Outcome<ModelData> | null> {
    clearTimeout(this.linger);
    let started = false;
    this.report = (fraction) => {
      started = true;
      report(fraction);
    };
    try {
      if (!this.connection?.alive) {
        this.connection = new Connection(this.createWorker(), (fraction) => this.report?.(fraction as number));
      }
      // The job is copied, not transferred, as it is still needed if the worker fails to start.
      const outcome = this.connection.call<Outcome<ModelData>>((service) => service.voxelize(job, kernel));
      return await unlessAborted(outcome, signal);
    } catch (error) {
      this.closeWorker();
      if (started || signal?.aborted) throw error;
      return null;
    } finally {
      this.report = null;
      this.linger = setTimeout(() => this.closeWorker(), LINGER_MILLISECONDS);
      this.linger.unref?.();
    }
  }

  private closeWorker(): void {
    void this.connection?.close();
    this.connection = null;
  }
}
