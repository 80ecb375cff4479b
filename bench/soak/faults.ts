// What goes wrong on purpose: workers that are killed, and a store whose writes fail.
import { copyFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import type { WorldStore } from 'karst';
import { fileStore } from 'karst/node';

/** Tracks every worker that the process starts from here on, and kills them on request. */
export class WorkerKiller {
  kills = 0;
  /** The living workers, each with the count of the messages that it has sent. */
  private readonly living = new Map<Worker, number>();
  private killsNext = false;
  private dying = 0;

  constructor() {
    process.on('worker', (worker) => {
      if (this.killsNext) {
        this.killsNext = false;
        return this.end(worker);
      }
      this.living.set(worker, 0);
      worker.on('message', () => this.living.has(worker) && this.living.set(worker, this.answersOf(worker) + 1));
      worker.on('exit', () => this.living.delete(worker));
    });
  }

  /** Kills a worker that has done some work: karst rightly gives up on workers that never finish any. */
  kill(pick: (workers: Worker[]) => Worker | undefined, andItsReplacement: boolean): void {
    const worker = pick([...this.living.keys()].filter((each) => this.answersOf(each) > 1));
    if (!worker) return;
    this.killsNext = andItsReplacement;
    this.end(worker);
  }

  /** Resolves to the number of workers, once each has started and no killed one is left. */
  async recover(): Promise<number> {
    while (this.dying > 0 || [...this.living.values()].includes(0)) await sleep(5);
    this.killsNext = false;
    return this.living.size;
  }

  private answersOf(worker: Worker): number {
    return this.living.get(worker) ?? 0;
  }

  private end(worker: Worker): void {
    this.living.delete(worker);
    this.kills++;
    this.dying++;
    // Node tells of a new worker a tick late, so the count stays up until the replacement is known.
    void worker.terminate().then(() => setImmediate(() => this.dying--));
  }
}

/** A write fails with nothing written, or after it has landed. */
export type WriteFault = 'refused' | 'landed';

export class FlakyStore implements WorldStore {
  readonly name: string;
  /** The faults that the next writes will meet, one each. */
  faults: WriteFault[] = [];
  failures = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly directory: string) {
    this.name = directory;
  }

  async open(): ReturnType<WorldStore['open']> {
    const files = await fileStore(this.directory).open();
    if (!files) return null;
    const write: typeof files.write = async (changes) => {
      const fault = this.faults.shift();
      if (fault !== 'refused') await files.write(changes);
      if (!fault) return;
      this.failures++;
      throw new Error(`a write failed on purpose (${fault})`);
    };
    // Spreading leaves out the reads by key, without which the world would keep every region in memory.
    return { ...files, get: files.get, getSync: files.getSync, write: (changes) => this.enqueue(() => write(changes)) };
  }

  /** Leaves in `directory` what a process that was killed now would leave. */
  copyTo(directory: string): Promise<void> {
    return this.enqueue(async () => {
      await mkdir(directory, { recursive: true });
      await copyFile(join(this.directory, 'world.log'), join(directory, 'world.log'));
    });
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }
}
