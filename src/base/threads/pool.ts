// Keeps a world's workers running. One that dies is replaced; when none can be, the calling thread does the work.

import type { LightOrder, LitGrid } from '../../features/daylight/grid.js';
import type { SowingOrder } from '../../features/scatter/order.js';
import type { Kernel, PackedMesh } from '../../kernels/kernel.js';
import type { EditOutcome, EditRequest } from '../../terrain/edit/editor.js';
import type { Service } from '../../terrain/jobs/service.js';
import { WorkerJobs } from '../../terrain/jobs/worker-jobs.js';
import type { Octree } from '../../volume/octree.js';
import type { Parcel } from '../../volume/parcel.js';
import type { Format } from '../envelope.js';
import { disposedError, KarstError, messageOf } from '../error.js';
import { Connection } from './connection.js';
import { nextTask, sleep, type WorkerLike } from './platform.js';

/** A thread that takes work. A worker's calls reject only if it has died, and it has then left the pool. */
export interface WorkerHandle {
  readonly isWorker: boolean;
  /** With no `edits`, it reads its copy of the octree. */
  mesh(slots: Int32Array, edits: Octree | undefined, milliseconds: number): Promise<(PackedMesh | null)[]>;
  edit(request: EditRequest, edits?: Octree): Promise<EditOutcome | null>;
  /** The calling thread lacks these two, so that only a game with a Skylight or Scatter loads their code twice. */
  light?(order: LightOrder, edits: Octree): Promise<LitGrid>;
  sow?(order: SowingOrder): Promise<Float32Array>;
  encodeRecord(format: Format, parcels: readonly Parcel[]): Promise<Uint8Array[]>;
}

export interface PoolOptions {
  readonly kernel: Kernel;
  readonly module: WebAssembly.Module;
  spawn(): WorkerLike;
  /** A hand has joined. */
  onJoin(): void;
  /** A worker is gone for good. */
  onLoss(error: KarstError): void;
}

/** Replacements of one worker that may die in a row, having finished nothing. */
const MAX_REPLACEMENTS = 3;
/** Workers that one job may outlive. More suggests that the job is what kills them. */
export const MAX_ATTEMPTS = 8;
/** In milliseconds: how often a job looks for a hand while a replacement starts. */
const HIRING_POLL = 10;

const sentenceOf = (error: unknown): string => messageOf(error).replace(/\.?$/, '.');

function callingThread(kernel: Kernel): WorkerHandle {
  const workshop = new WorkerJobs(kernel, () => {});
  return {
    isWorker: false,
    mesh: (slots, edits, milliseconds) => nextTask().then(() => workshop.mesh(slots, edits, milliseconds)),
    edit: (request, edits) => nextTask().then(() => workshop.edit(request, edits)),
    encodeRecord: (format, parcels) => nextTask().then(() => workshop.encodeRecord(format, parcels)),
  };
}

export class Pool {
  /** Those that are ready, oldest first. */
  hands: readonly WorkerHandle[] = [];
  /** Those that are ready or starting. */
  private readonly connections = new Set<Connection<Service>>();
  private readonly earlyLosses: unknown[] = [];
  private running = false;
  private closed = false;

  constructor(private readonly options: PoolOptions) {}

  /** Resolves when the first worker is ready, and rejects if none ever is. */
  async start(count: number): Promise<void> {
    if (count === 0) return this.join(callingThread(this.options.kernel));
    try {
      await Promise.any(Array.from({ length: count }, () => this.hire(0)));
    } catch (error) {
      const [cause] = (error as AggregateError).errors;
      const remedy =
        "If a content security policy forbids the built-in worker, pass `createWorker`; its script must import 'karst/worker'. `workers: 0` needs none.";
      throw new KarstError('worker-failed', `No worker could start. ${sentenceOf(cause)} ${remedy}`, { cause });
    }
    // Only from the next task on can the game be listening.
    void nextTask().then(() => {
      for (const cause of this.earlyLosses.splice(0)) this.giveUp(cause);
    });
  }

  /** Gives a job that is in no hurry to the newest hand, which leaves the edit worker alone if there is another. */
  async run<Result>(job: (hand: WorkerHandle) => Promise<Result>): Promise<Result> {
    for (let attempts = 1; ; attempts++) {
      while (this.hands.length === 0 && !this.closed) await sleep(HIRING_POLL);
      const hand = this.hands.at(-1);
      if (!hand) throw disposedError();
      try {
        return await job(hand);
      } catch (cause) {
        if (hand.isWorker && attempts < MAX_ATTEMPTS) continue;
        throw cause instanceof KarstError ? cause : new KarstError('worker-failed', sentenceOf(cause), { cause });
      }
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    this.hands = [];
    await Promise.allSettled([...this.connections].map((connection) => connection.close()));
  }

  private join(hand: WorkerHandle): void {
    if (this.closed) return;
    this.running = true;
    this.hands = [...this.hands, hand];
    this.options.onJoin();
  }

  private async hire(replacements: number): Promise<void> {
    const { module, kernel, spawn } = this.options;
    let connection: Connection<Service> | undefined;
    try {
      connection = new Connection<Service>(spawn());
      this.connections.add(connection);
      await connection.call((service) => service.start(module, kernel.image));
      if (!connection.alive) throw new Error('A worker stopped as it started.');
    } catch (error) {
      if (connection) this.connections.delete(connection);
      // Where a worker has run before, its script is not at fault.
      if (replacements > 0) this.replace(null, replacements, error);
      else this.giveUp(error);
      throw error;
    }
    this.join(this.handOn(connection, replacements));
  }

  private handOn(connection: Connection<Service>, replacements: number): WorkerHandle {
    let failures = replacements;
    const call: Connection<Service>['call'] = async (request) => {
      const result = await connection.call(request);
      failures = 0;
      return result;
    };
    connection.onFailure = (error) => {
      this.connections.delete(connection);
      this.replace(hand, failures, error);
    };
    const hand: WorkerHandle = {
      isWorker: true,
      mesh: (slots, edits, milliseconds) => call((service) => service.mesh(slots, edits, milliseconds)),
      edit: (request, edits) => call<EditOutcome | null>((service) => service.edit(request, edits)),
      light: (order, edits) => call((service) => service.light(order, edits)),
      sow: (order) => call((service) => service.sow(order)),
      encodeRecord: (format, parcels) => call((service) => service.encodeRecord(format, parcels)),
    };
    return hand;
  }

  private replace(dead: WorkerHandle | null, failures: number, cause: unknown): void {
    if (this.closed) return;
    this.hands = this.hands.filter((hand) => hand !== dead);
    if (failures >= MAX_REPLACEMENTS) this.giveUp(cause);
    // `hire` reports its own failure.
    else this.hire(failures + 1).catch(() => {});
  }

  private giveUp(cause: unknown): void {
    if (this.closed) return;
    if (!this.running) return void this.earlyLosses.push(cause);
    if (this.connections.size + this.hands.length === 0) this.join(callingThread(this.options.kernel));
    const outcome =
      this.connections.size > 0 ? 'The others do its work.' : 'None is left, so the calling thread does the work.';
    this.options.onLoss(
      new KarstError('worker-failed', `${sentenceOf(cause)} It has no replacement. ${outcome}`, { cause }),
    );
  }
}
