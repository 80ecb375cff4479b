import { unlessAborted } from '../../core/signal.js';
import { loadKernel } from '../../voxelize/load-kernel.js';
import { type Outcome, resultOf } from '../../voxelize/outcome.js';
import { runInSlices } from '../../voxelize/steps.js';
import { Connection } from '../../workers/connection.js';
import { spawnWorker } from '../../workers/platform.js';
import { type HelperService, stepsOf, type TaskInput, type TaskName, type TaskResult } from './helper-service.js';
import workerScript from './helper-worker.ts?inline-worker';

/** Runs CPU passes in a worker, one at a time. Where none will start, they run in slices on this thread. */
export class Helper {
  private connection: Connection<HelperService> | null = null;
  private report: ((fraction: number) => void) | null = null;

  async run<Name extends TaskName>(
    name: Name,
    input: TaskInput<Name>,
    signal: AbortSignal | undefined,
    report: (fraction: number) => void,
  ): Promise<TaskResult<Name>> {
    const kernel = await loadKernel();
    let started = false;
    this.report = (fraction) => {
      started = true;
      report(fraction);
    };
    let outcome: Outcome<unknown>;
    try {
      if (!this.connection?.alive) {
        this.connection = new Connection(spawnWorker(workerScript), (fraction) => this.report?.(fraction as number));
      }
      outcome = await unlessAborted(
        this.connection.call<Outcome<unknown>>((service) => service.run(name, input, kernel)),
        signal,
      );
    } catch (error) {
      this.close();
      if (started) throw error;
      return runInSlices(stepsOf(name, input), signal, report);
    } finally {
      this.report = null;
    }
    return resultOf(outcome) as TaskResult<Name>;
  }

  close(): void {
    void this.connection?.close();
    this.connection = null;
  }
}
