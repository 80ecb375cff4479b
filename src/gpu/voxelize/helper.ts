import { KarstError } from '../../core/error.js';
import { unlessAborted } from '../../voxelize/steps.js';
import { Connection } from '../../workers/connection.js';
import { spawnWorker } from '../../workers/platform.js';
import type { HelperService, Outcome, TaskInput, TaskName, TaskResult } from './helper-service.js';
import workerScript from './helper-worker.ts?inline-worker';

/** Runs CPU passes in a worker, one at a time. If none will start, it rejects, and the whole job goes to the CPU. */
export class Helper {
  private connection: Connection<HelperService> | null = null;
  private report: ((fraction: number) => void) | null = null;

  async run<Name extends TaskName>(
    name: Name,
    input: TaskInput<Name>,
    signal: AbortSignal | undefined,
    report: (fraction: number) => void,
  ): Promise<TaskResult<Name>> {
    if (!this.connection?.alive) {
      this.connection = new Connection(spawnWorker(workerScript), (fraction) => this.report?.(fraction as number));
    }
    this.report = report;
    const call = this.connection.call((service) => service.run(name, input) as Promise<Outcome<TaskResult<Name>>>);
    const outcome = await unlessAborted(call, signal)
      .catch((error) => {
        this.close();
        throw error;
      })
      .finally(() => {
        this.report = null;
      });
    if ('result' in outcome) return outcome.result;
    throw new KarstError(outcome.code, outcome.message);
  }

  close(): void {
    void this.connection?.close();
    this.connection = null;
  }
}
