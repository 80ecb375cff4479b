// Gets jobs done: by a worker, or on the calling thread if there is to be none, or it has died too often.

import { KarstError, messageOf } from '../../../base/error.js';
import { SerialQueue } from '../../../base/serial-queue.js';
import { Connection } from '../../../base/threads/connection.js';
import { nextTask, type WorkerLike } from '../../../base/threads/platform.js';
import type { Kernel } from '../../../kernels/kernel.js';
import { Mason, type Setup } from './mason.js';
import type { Jobs, Service } from './service.js';

/** In a row, with no job finished. */
const MAX_WORKERS_HIRED = 3;

const disposed = (): KarstError => new KarstError('disposed', 'These pieces have been disposed.');

export class Crew {
  private connection: Connection<Service> | null = null;
  private mason: Mason | null = null;
  private hired = 0;
  private isClosed = false;
  /** Of the jobs that are left to the calling thread. */
  private readonly turns = new SerialQueue();

  /** The worker starts at once, so that the first piece need not wait for it. */
  constructor(
    private readonly setup: Setup,
    private readonly world: Kernel,
    private readonly spawn: (() => WorkerLike) | null,
  ) {
    this.worker();
  }

  /** The arguments must not change afterwards. */
  async run<Name extends keyof Jobs>(name: Name, ...job: Parameters<Jobs[Name]>): Promise<ReturnType<Jobs[Name]>> {
    const perform = (hand: object): ReturnType<Jobs[Name]> =>
      (hand as Record<Name, (...job: unknown[]) => ReturnType<Jobs[Name]>>)[name](...job);
    try {
      const connection = this.worker();
      if (connection) {
        const result = await connection.call(async (service) => perform(service));
        this.hired = 0;
        return result;
      }
    } catch {
      // If the job itself is at fault, it fails again below, with its own error.
    }
    if (this.isClosed) throw disposed();
    return this.turns.run(() => nextTask().then(() => this.onThisThread(perform)));
  }

  close(): void {
    this.isClosed = true;
    this.mason = null;
    void this.connection?.close();
  }

  private onThisThread<Result>(perform: (hand: Mason) => Result): Result {
    if (this.isClosed) throw disposed();
    try {
      this.mason ??= new Mason(this.setup, this.world, () => {});
      return perform(this.mason);
    } catch (cause) {
      if (cause instanceof KarstError) throw cause;
      throw new KarstError('worker-failed', `Shaping a piece failed: ${messageOf(cause)}`, { cause });
    }
  }

  private worker(): Connection<Service> | null {
    if (this.connection?.alive) return this.connection;
    if (!this.spawn || this.isClosed || this.hired++ >= MAX_WORKERS_HIRED) return null;
    try {
      this.connection = new Connection<Service>(this.spawn());
    } catch {
      return null;
    }
    // The jobs behind it hear of a failure.
    this.connection.call((service) => service.start(this.setup, this.world.image)).catch(() => {});
    return this.connection;
  }
}
