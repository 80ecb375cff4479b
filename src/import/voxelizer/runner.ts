import { KarstError } from '../../base/error.js';
import { SerialQueue } from '../../base/serial-queue.js';
import { throwIfAborted, unlessAborted } from '../../base/signal.js';
import { Connection } from '../../base/threads/connection.js';
import type { WorkerLike } from '../../base/threads/platform.js';
import { runInSlices, type Steps } from '../../base/threads/steps.js';
import { loadKernel } from './load-kernel.js';
import type { Outcome, Service, Tasks } from './service.js';

/** How long the worker waits for another job, which it would run on code that is already optimised. */
export const LINGER_MILLISECONDS = 5000;

type Report = (fraction: number) => void;
type ResultOf<Task> = Task extends (input: never) => Steps<infer Result> ? Result : never;

/**
 * Runs jobs in a worker or, where none will start, in slices on this thread. They go one after another, so that a folder
 * of models does not need the memory of all at once.
 */
export class Runner<Own extends Tasks> {
  private connection: Connection<Service> | null = null;
  private readonly turns = new SerialQueue();
  private report: Report | null = null;
  private linger: ReturnType<typeof setTimeout> | undefined;

  /** The worker must serve the same `tasks`. */
  constructor(
    private readonly tasks: Own,
    private readonly createWorker: () => WorkerLike,
  ) {}

  run<Name extends keyof Own & string>(
    name: Name,
    input: Parameters<Own[Name]>[0],
    signal: AbortSignal | undefined,
    report: Report,
  ): Promise<ResultOf<Own[Name]>> {
    const result = this.turns.run(async () => {
      const kernel = await loadKernel();
      throwIfAborted(signal);
      const outcome = await this.runInWorker(name, input, kernel, signal, report);
      if (!outcome) return runInSlices(this.tasks[name](input), signal, report);
      if ('result' in outcome) return outcome.result;
      throw new KarstError(outcome.code, outcome.message);
    });
    return unlessAborted(result, signal) as Promise<ResultOf<Own[Name]>>;
  }

  /** The next job starts another. */
  closeWorker(): void {
    void this.connection?.close();
    this.connection = null;
  }

  /** Null if no worker would start. */
  private async runInWorker(
    name: string,
    input: unknown,
    kernel: WebAssembly.Module,
    signal: AbortSignal | undefined,
    report: Report,
  ): Promise<Outcome | null> {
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
      // The input is copied, not transferred, as it is still needed if the worker fails to start.
      const outcome = this.connection.call<Outcome>((service) => service.run(name, input, kernel));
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
}
