// Compares a world with its replica, its snapshots and its store, and keeps account of its memory.
import { deepStrictEqual, strictEqual } from 'node:assert';
import { rm } from 'node:fs/promises';
import { encodeEdits, encodeModel, type VoxelModel, type World } from 'karst';
import type { FlakyStore } from './faults.js';
import { type Memory, measureMemory, megabytes } from './memory.js';
import { type RemoteReference, startReferenceProcess, stateOf, type WorldState } from './reference-worlds.js';

/** In bytes, apart from the edits. */
type MemoryLevel = Memory & { readonly resident: number };

/** How far a level may rise over its highest in the first third: the history, caches and pieces come and go. */
const ALLOWANCE: MemoryLevel = { main: 24e6, workers: 16e6, resident: 160e6 };
/** Edits in one message to the replica's process. */
const BATCH = 32;

export class ConsistencyChecker {
  private readonly replica: RemoteReference = startReferenceProcess();
  private readonly reopener: RemoteReference = startReferenceProcess();
  /** Worlds are reopened one at a time, or each would count in the other's memory. */
  private reopenings: Promise<unknown> = Promise.resolve();
  private readonly unsent: Uint8Array[] = [];
  private readonly levels: MemoryLevel[] = [];
  private editBytes = 0;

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

  /** Edits may be under way, so the save and the checksum are queued together. */
  async checkSnapshot(): Promise<void> {
    const [snapshot, checksum] = await Promise.all([this.world.save(), this.world.checksum()]);
    const reopened = await this.enqueue(() => this.reopener.openSnapshot(snapshot));
    strictEqual(reopened, checksum, 'A snapshot differs from the world that it was taken of.');
  }

  /** Checks an idle, flushed world. Editing may resume once this resolves, while `verdict` is still pending. */
  async checkRest(workerCount: number): Promise<{ verdict: Promise<string> }> {
    const { world, store } = this;
    const state = await stateOf(world);
    await this.replica.apply(this.unsent.splice(0));
    strictEqual(await this.replica.replicaChecksum(), state.checksum, 'The replica differs from the world.');
    const [memory, { rss }] = [await measureMemory(workerCount), process.memoryUsage()];
    const copy = `${store.name}-${state.revision}`;
    await store.copyTo(copy);
    const verdict = this.checkStore(copy, state).then(async (edits) => {
      await rm(copy, { recursive: true });
      const total = edits.main + edits.workers;
      this.editBytes = total;
      const level = { main: memory.main - edits.main, workers: memory.workers - edits.workers, resident: rss - total };
      this.levels.push(level);
      const figures = Object.entries(level).map(([kind, bytes]) => `${kind} ${megabytes(bytes)}`);
      return `Edits: ${megabytes(total)} MB. Apart from them: ${figures.join(', ')}`;
    });
    return { verdict };
  }

  /** Resolves to the memory that the stored edits account for. */
  async checkStore(directory: string, expected: WorldState): Promise<Memory> {
    const { state, memory } = await this.enqueue(() => this.reopener.openStore(directory));
    deepStrictEqual(state, expected, 'The store differs from the world that was flushed to it.');
    return memory;
  }

  checkLevels(): void {
    // The allocator probably keeps what it has freed, such as a killed worker's copy of the edits.
    const allowance = { ...ALLOWANCE, resident: ALLOWANCE.resident + this.editBytes };
    for (const kind of ['main', 'workers', 'resident'] as const) {
      const levels = this.levels.map((level) => level[kind]);
      const rise = Math.max(...levels) - Math.max(...levels.slice(0, Math.ceil(levels.length / 3)));
      if (rise > allowance[kind]) {
        throw new Error(
          `Memory apart from the edits does not level off (${kind}): ${levels.map(megabytes).join(', ')} MB.`,
        );
      }
    }
  }

  private enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.reopenings.then(work);
    this.reopenings = result;
    return result;
  }
}
