// Keeps the workers of a service running. Every worker in karst belongs to a pool, so all share one policy:
//  - A worker that dies, or owes an answer and stays silent, is replaced, and its jobs are run again.
//  - When no worker can be replaced any more, the calling thread does the work.
//  - A job that throws a KarstError has refused its input. It is not run again, and its worker lives on.
import { disposedError, KarstError, messageOf } from '../error.js';
import { SerialQueue } from '../serial-queue.js';
import { Connection } from './connection.js';
import { forPosting, holdsLarge } from './copying.js';
import { nextTask, type WorkerLike } from './platform.js';
import { type ArgumentsOf, type ResultOf, type Service, startJob } from './service.js';
import { isSteps, runInSlices } from './steps.js';

/** A thread that takes jobs, in order: a worker, or the calling thread. */
export interface WorkerHandle<Jobs> {
  readonly isWorker: boolean;
  /** False once the worker has died and left the pool. Its calls then reject. */
  readonly isAlive: boolean;
  call<Name extends keyof Jobs & string>(
    name: Name,
    ...parameters: ArgumentsOf<Jobs[Name]>
  ): Promise<ResultOf<Jobs[Name]>>;
}

export interface PoolOptions<Setup, Jobs extends object> {
  /** With `createLocal`, it needs no `create`, whose code then stays out of the calling thread's bundle. */
  readonly service: Omit<Service<Setup, Jobs>, 'create'> & Partial<Service<Setup, Jobs>>;
  /** The data that is copied to each worker as it starts. */
  readonly setup: Setup;
  /** The worker's script must serve `service`. */
  spawn(): WorkerLike;
  /** The jobs for the calling thread, where it has something better than `service` would create. */
  createLocal?(): Jobs;
  /** Receives the progress of a job made of steps, from 0 to 1. A job that is run again starts from 0. */
  onProgress?(fraction: number): void;
  /** Called when a thread becomes ready for jobs. */
  onJoin?(): void;
  /** Called when a worker has died and cannot be replaced. */
  onLoss?(error: KarstError): void;
}

/** How many replacements of one worker may die in a row without finishing a job. */
const MAX_REPLACEMENTS = 3;
/** How many workers may die while running one job. More suggests that the job is what kills them. */
export const MAX_ATTEMPTS = 8;

const sentenceOf = (error: unknown): string => messageOf(error).replace(/\.?$/, '.');

export class WorkerPool<Jobs extends object, Setup = unknown> {
  /** The threads that are ready for jobs, oldest first. */
  handles: readonly WorkerHandle<Jobs>[] = [];
  /** The workers that are ready or starting. */
  private readonly connections = new Set<Connection>();
  private readonly earlyLosses: unknown[] = [];
  /** Jobs that wait for a thread to join. */
  private readonly waiting: (() => void)[] = [];
  private readonly closing = new AbortController();
  private isRunning = false;

  constructor(private readonly options: PoolOptions<Setup, Jobs>) {}

  get isClosed(): boolean {
    return this.closing.signal.aborted;
  }

  /** The workers that are ready or starting. */
  get size(): number {
    return this.connections.size;
  }

  /** Resolves when the first worker is ready, and rejects if none ever is. With a count of 0, the calling thread joins. */
  async start(count: number): Promise<void> {
    if (count === 0) return this.join(this.callingThread());
    const starts: Promise<void>[] = [];
    try {
      do {
        const started = this.startWorker(0);
        // A failure is read below, in a later task.
        started.catch(() => {});
        // Starting a worker holds the calling thread for milliseconds, so each gets a task of its own.
        if (starts.push(started) < count) await nextTask();
      } while (starts.length < count && !this.isClosed);
      await Promise.any(starts);
    } catch (error) {
      const [cause] = (error as AggregateError).errors;
      const remedy =
        "If a content security policy forbids the built-in worker, pass `createWorker`; its script must import 'karst/worker'. `workers: 0` needs none.";
      throw new KarstError('worker-failed', `No worker could start. ${sentenceOf(cause)} ${remedy}`, { cause });
    }
    // These losses are reported in the next task, since the game cannot be listening before then.
    void nextTask().then(() => {
      for (const cause of this.earlyLosses.splice(0)) this.giveUp(cause);
    });
  }

  /** By default it gives the job to the newest thread, which leaves a world's edit worker alone if there is another. */
  async run<Result>(
    job: (handle: WorkerHandle<Jobs>) => Promise<Result>,
    better = (_older: WorkerHandle<Jobs>, newer: WorkerHandle<Jobs>) => newer,
  ): Promise<Result> {
    for (let attempts = 1; ; attempts++) {
      while (this.handles.length === 0 && !this.isClosed) await new Promise<void>((wake) => this.waiting.push(wake));
      if (this.handles.length === 0) throw disposedError();
      const handle = this.handles.reduce(better);
      try {
        return await job(handle);
      } catch (cause) {
        if (!handle.isAlive && attempts < MAX_ATTEMPTS) continue;
        throw cause instanceof KarstError ? cause : new KarstError('worker-failed', sentenceOf(cause), { cause });
      }
    }
  }

  /** Jobs that are under way in `run` reject with 'disposed'. */
  async close(): Promise<void> {
    this.closing.abort();
    this.handles = [];
    for (const wake of this.waiting.splice(0)) wake();
    await Promise.allSettled([...this.connections].map((connection) => connection.close()));
  }

  private join(handle: WorkerHandle<Jobs>): void {
    if (this.isClosed) return;
    this.isRunning = true;
    this.handles = [...this.handles, handle];
    for (const wake of this.waiting.splice(0)) wake();
    this.options.onJoin?.();
  }

  /** Each job gets a task of its own, so that frames come between them. */
  private callingThread(): WorkerHandle<Jobs> {
    const { service, setup, createLocal = () => service.create?.(setup, () => {}) as Jobs, onProgress } = this.options;
    const { signal } = this.closing;
    const queue = new SerialQueue();
    let jobs: Jobs | undefined;
    const perform = async (name: string, parameters: unknown[]): Promise<unknown> => {
      await nextTask();
      if (signal.aborted) throw disposedError();
      jobs ??= createLocal();
      const result = startJob(jobs, name, parameters);
      return isSteps(result) ? runInSlices(result, signal, onProgress) : result;
    };
    return {
      isWorker: false,
      isAlive: true,
      call: (name, ...parameters) => queue.run(() => perform(name, parameters)) as Promise<never>,
    };
  }

  private async startWorker(replacements: number): Promise<void> {
    const { service, setup, spawn, onProgress } = this.options;
    let connection: Connection | undefined;
    try {
      connection = new Connection(spawn(), onProgress, service.silenceLimit);
      this.connections.add(connection);
      await connection.call('start', [service.name, holdsLarge(setup) ? await forPosting(setup) : setup]);
      if (!connection.alive) throw new Error('A worker stopped as it started.');
    } catch (error) {
      if (connection) this.connections.delete(connection);
      // Where a worker has run before, its script is not at fault.
      if (replacements > 0) this.replace(null, replacements, error);
      else this.giveUp(error);
      throw error;
    }
    this.join(this.handleFor(connection, replacements));
  }

  private handleFor(connection: Connection, replacements: number): WorkerHandle<Jobs> {
    let failures = replacements;
    connection.onFailure = (error) => {
      this.connections.delete(connection);
      this.replace(handle, failures, error);
    };
    const handle: WorkerHandle<Jobs> = {
      isWorker: true,
      get isAlive() {
        return connection.alive;
      },
      async call(name, ...parameters) {
        const result = await connection.call(name, parameters);
        failures = 0;
        return result as never;
      },
    };
    return handle;
  }

  private replace(dead: WorkerHandle<Jobs> | null, failures: number, cause: unknown): void {
    if (this.isClosed) return;
    this.handles = this.handles.filter((handle) => handle !== dead);
    if (failures >= MAX_REPLACEMENTS) this.giveUp(cause);
    // `startWorker` reports its own failure.
    else this.startWorker(failures + 1).catch(() => {});
  }

  private giveUp(cause: unknown): void {
    if (this.isClosed) return;
    if (!this.isRunning) return void this.earlyLosses.push(cause);
    if (this.connections.size + this.handles.length === 0) this.join(this.callingThread());
    const outcome =
      this.connections.size > 0 ? 'The others do its work.' : 'None is left, so the calling thread does the work.';
    this.options.onLoss?.(
      new KarstError('worker-failed', `${sentenceOf(cause)} It has no replacement. ${outcome}`, { cause }),
    );
  }
}

/** Starts a pool, whose work the calling thread does if no worker starts. Jobs may be given at once. */
export function startOrWorkHere<Jobs extends object, Setup>(pool: WorkerPool<Jobs, Setup>, count: number): void {
  pool.start(count).catch(() => pool.start(0));
}
