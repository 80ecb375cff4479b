// Compares a world with its replica, its snapshots and its store, and keeps account of its memory.
import { deepStrictEqual, strictEqual } from 'node:assert';
import { rm, writeFile } from 'node:fs/promises';
import { encodeEdits, encodeModel, type VoxelModel, type World } from 'karst';
import type { FlakyStore } from './faults.js';
import type { MemoryLevel } from './levels.js';
import { measureMemory, megabytes } from './memory.js';
import { type RemoteReference, startReferenceProcess, stateOf, type WorldState } from './reference-worlds.js';

/** Edits in one message to the replica's process. */
const BATCH = 32;

export class ConsistencyChecker {
  private readonly replica: RemoteReference = startReferenceProcess();
  private readonly reopener: RemoteReference = startReferenceProcess();
  /** Worlds are reopened one at a time, which bounds the memory that the checks take. */
  private reopenings: Promise<unknown> = Promise.resolve();
  private readonly unsent: Uint8Array[] = [];
  readonly levels: MemoryLevel[] = [];

  constructor(
    private readonly world: World,
    private readonly store: FlakyStore,
  ) {}

  async replicate(props: readonly VoxelModel[]): Promise<void> {
    const known = new Map(props.map((model) => [model.id, model]));
    await this.replica.startReplica(this.world.seed, props.map(encodeModel));
    this.world.on('edit', ({ edits }) => {
      if (this.unsent.push(encodeEdits(edits, known)) === BATCH) void this.replica.apply(this.unsent.splice(0));
    });
  }

  /**
   * Edits may be under way, so the save and the checksum are queued together. The save goes to a file as a stream, as a
   * server's backup does, since the whole world in one array could not level off.
   */
  async checkSnapshot(): Promise<void> {
    const file = `${this.store.name}.karstsave`;
    const [, checksum] = await Promise.all([writeFile(file, this.world.saveStream() as never), this.world.checksum()]);
    const reopened = await this.enqueue(() => this.reopener.openSnapshot(file));
    strictEqual(reopened, checksum, 'A snapshot differs from the world that it was taken of.');
  }

  /** Checks an idle, flushed world. Editing may resume once this resolves, while `verdict` is still pending. */
  async checkRest(workerCount: number, step: number): Promise<{ verdict: Promise<string> }> {
    const { world, store } = this;
    const state = await stateOf(world);
    await this.replica.apply(this.unsent.splice(0));
    strictEqual(await this.replica.replicaChecksum(), state.checksum, 'The replica differs from the world.');
    const level = { ...(await measureMemory(workerCount)), resident: process.memoryUsage.rss() };
    this.levels.push({ step, ...level });
    const figures = Object.entries({ ...level, 'peak resident': 1024 * process.resourceUsage().maxRSS });
    const copy = `${store.name}-${state.revision}`;
    await store.copyTo(copy);
    const verdict = this.checkStore(copy, state).then(async () => {
      await rm(copy, { recursive: true });
      return `Megabytes: ${figures.map(([kind, bytes]) => `${kind} ${megabytes(bytes)}`).join(', ')}`;
    });
    return { verdict };
  }

  async checkStore(directory: string, expected: WorldState): Promise<void> {
    const state = await this.enqueue(() => this.reopener.openStore(directory));
    deepStrictEqual(state, expected, 'The store differs from the world that was flushed to it.');
  }

  private enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.reopenings.then(work);
    this.reopenings = result;
    return result;
  }
}
