// The player's undo history, which covers pieces, bombs and rubble as well as edits.
import type { Vec3, World } from 'karst';
import type { Box3 } from 'three/webgpu';
import { HistoryEntry, isSamePoint, type Reversal, toBox3 } from './history-entry.js';
import type { MinedTotals, Volumes } from './mined-totals.js';

export type Direction = 'undo' | 'redo';

interface HistoryHooks {
  /** Whether there is physics for what an undo leaves without support. */
  canFall(): boolean;
  /** Called when an action may have changed pieces or rubble, for which the world has no event. */
  onChange(): void;
}

/**
 * Carries out the player's actions in one world, one at a time, and undoes them. The world's own history holds only
 * edits, so this one runs beside it: every undoable edit must be made in `perform`, and undone through here.
 */
export class History {
  private readonly done: HistoryEntry[] = [];
  private undone: HistoryEntry[] = [];
  private queue: Promise<unknown> = Promise.resolve();
  /** The latest entry, which more of the same stroke would join. */
  private last?: { stroke?: object; entry: HistoryEntry };
  /** Where pieces and rubble have become ground. */
  private settled: { revision: number; bounds: Box3 }[] = [];

  constructor(
    private readonly world: World,
    private readonly minedTotals: MinedTotals,
    private readonly hooks: HistoryHooks,
  ) {
    world.on('edit', ({ revision, edits, bounds }) => {
      const isModel = edits.some((edit) => edit.type === 'build' && edit.shape.type === 'model');
      if (isModel && this.done.length + this.undone.length > 0) this.settled.push({ revision, bounds: toBox3(bounds) });
    });
  }

  /** Runs `work` when all earlier actions have ended. Consecutive calls with the same `stroke` share one entry. */
  perform(name: string, work: (entry: HistoryEntry) => unknown, stroke?: object): Promise<void> {
    return this.enqueue(() => this.run(name, work, stroke));
  }

  /**
   * For an action whose effect comes later, as a thrown bomb's does. Until then `reversal` calls it off. Call the result
   * when it is due: it then becomes the latest entry, unless it has been undone.
   */
  postpone(name: string, reversal: Reversal): (work: (entry: HistoryEntry) => unknown) => Promise<void> {
    const isIt = (entry: HistoryEntry): boolean => entry.reversal === reversal;
    void this.perform(name, (entry) => Object.assign(entry, { reversal }));
    return (work) =>
      this.enqueue(async () => {
        if (!this.done.some(isIt)) return;
        this.done.splice(this.done.findIndex(isIt), 1);
        await this.run(name, work);
      });
  }

  /** Counts what was dug out of a piece. Only undoing the action that made the piece takes it off the count. */
  recordFromPiece(removed: Volumes, home: Vec3): void {
    const maker = this.done.findLast(({ homes }) => homes.some((each) => isSamePoint(each, home)));
    if (maker) maker.dugFromPieces.push(removed);
    else this.minedTotals.keep(removed);
  }

  /** Undoes or redoes one entry, and resolves to the notice for the player. */
  go(direction: Direction): Promise<string> {
    return this.enqueue(async () => {
      this.last = undefined;
      const entry = (direction === 'undo' ? this.done : this.undone).at(-1);
      const notice = await (direction === 'undo' ? this.undo() : this.redo());
      this.afterChange(entry);
      return notice;
    });
  }

  /** Resolves when all actions so far have ended. */
  async idle(): Promise<void> {
    await this.queue;
  }

  private enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private async run(name: string, work: (entry: HistoryEntry) => unknown, stroke?: object): Promise<void> {
    const entry = stroke && this.last?.stroke === stroke ? this.last.entry : new HistoryEntry(name);
    let hasFailed = true;
    try {
      await work(entry);
      hasFailed = false;
    } finally {
      if (entry !== this.last?.entry && (entry.isStep || !hasFailed)) {
        this.done.push(entry);
        this.last = { stroke, entry };
      }
      if (entry.isStep || !hasFailed) this.undone = [];
      // The entry's own stamp also builds a model, but is not settled ground.
      this.settled = this.settled.filter(({ revision }) => revision !== entry.revision);
      this.afterChange(entry);
    }
  }

  private async undo(): Promise<string> {
    const entry = this.done.at(-1);
    if (!entry) return 'Nothing to undo';
    const hasChanged = await this.reverse(entry, 'undo');
    this.done.pop();
    if (entry.isStep || hasChanged) this.undone.push(entry);
    for (const volumes of hasChanged ? [] : [...entry.dug.splice(0), ...entry.dugFromPieces])
      this.minedTotals.keep(volumes);
    entry.dugFromPieces = [];
    if (hasChanged) return `Undone: ${entry.name}${entry.irreversibleNotice ? `\n${entry.irreversibleNotice}` : ''}`;
    const next = this.done.at(-1);
    return `Cannot undo: ${entry.name}\n${entry.irreversibleNotice ?? 'It changed nothing.'}${next ? `\nNext to undo: ${next.name}` : ''}`;
  }

  private async redo(): Promise<string> {
    for (let entry = this.undone.at(-1); entry; entry = this.undone.at(-1)) {
      const hasChanged = await this.reverse(entry, 'redo');
      this.undone.pop();
      if (entry.isStep || hasChanged) this.done.push(entry);
      if (hasChanged) return `Redone: ${entry.name}`;
      // An empty step is passed over: the player was told that it was not undone.
      if (!entry.isStep) return `Cannot redo: ${entry.name}\n${entry.irreversibleNotice}`;
    }
    return 'Nothing to redo';
  }

  /** Undoes or redoes the entry, and returns whether that changed anything. */
  private async reverse(entry: HistoryEntry, direction: Direction): Promise<boolean> {
    if (!entry.isStep) return (await entry.reversal?.[direction]()) ?? false;
    const result = await this.world[direction]({ detach: this.hooks.canFall() && this.supportsSettledGround(entry) });
    if (result) return !isSamePoint(result.bounds.min, result.bounds.max);
    Object.assign(entry, { isStep: false, irreversibleNotice: 'The history had no room to keep it.' });
    return false;
  }

  /**
   * Whether settled ground may rest on what the entry made. If not, ground that already hung in the air is left to
   * hang.
   */
  private supportsSettledGround({ revision, bounds, homes }: HistoryEntry): boolean {
    return this.settled.some(
      (each) => each.revision > revision && (homes.length > 0 || each.bounds.intersectsBox(bounds)),
    );
  }

  private afterChange(entry?: HistoryEntry): void {
    this.minedTotals.count(this.done.flatMap(({ dug, dugFromPieces }) => [...dug, ...dugFromPieces]));
    if (entry?.reversal || entry?.irreversibleNotice) this.hooks.onChange();
  }
}
