// A pool of one worker for jobs that belong to no world. It starts with the first job, and ends soon after the last.
import { SerialQueue } from '../serial-queue.js';
import { throwIfAborted, unlessAborted } from '../signal.js';
import type { WorkerLike } from './platform.js';
import { startOrWorkHere, WorkerPool } from './pool.js';
import type { ArgumentsOf, ResultOf, Service } from './service.js';

/** How long the worker waits for another job, which it would run on code that is already optimised. */
export const LINGER_MILLISECONDS = 5000;

interface TaskOptions {
  readonly signal?: AbortSignal | undefined;
  onProgress?(fraction: number): void;
}

/** Jobs run one after another, so that a folder of models does not need the memory of all at once. */
export class TaskWorker<Jobs extends object, Setup> {
  private readonly queue = new SerialQueue();
  private pool: WorkerPool<Jobs, Setup> | null = null;
  private current: TaskOptions | null = null;
  private linger: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly service: Service<Setup, Jobs>,
    private readonly loadSetup: () => Promise<Setup>,
    private readonly spawn: () => WorkerLike,
  ) {}

  /** The arguments are copied, not transferred, since the job may have to run again. */
  run<Name extends keyof Jobs & string>(
    name: Name,
    parameters: ArgumentsOf<Jobs[Name]>,
    options: TaskOptions = {},
  ): Promise<ResultOf<Jobs[Name]>> {
    const { signal } = options;
    const result = this.queue.run(async () => {
      const setup = await this.loadSetup();
      throwIfAborted(signal);
      clearTimeout(this.linger);
      this.pool ??= this.startPool(setup);
      this.current = options;
      try {
        return await unlessAborted(
          this.pool.run((handle) => handle.call(name, ...parameters)),
          signal,
        );
      } finally {
        this.current = null;
        // Ending its worker is the only way to stop a job.
        if (signal?.aborted) this.close();
        this.linger = setTimeout(() => this.close(), LINGER_MILLISECONDS);
        this.linger.unref?.();
      }
    });
    return unlessAborted(result, signal);
  }

  /** Ends the worker. The next job starts another. */
  close(): void {
    void this.pool?.close();
    this.pool = null;
  }

  private startPool(setup: Setup): WorkerPool<Jobs, Setup> {
    const { service, spawn } = this;
    const pool = new WorkerPool({ service, setup, spawn, onProgress: (done) => this.current?.onProgress?.(done) });
    startOrWorkHere(pool, 1);
    return pool;
  }
}
