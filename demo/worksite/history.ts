import type { Vec3, World } from 'karst';
import type { Box3 } from 'three/webgpu';
import { Act, isSamePoint, type Reversal, toBox3 } from './act.js';
import type { Tally, Volumes } from './tally.js';

export type Direction = 'undo' | 'redo';

interface Hooks {
  /** Whether there is physics for what an undo leaves without support. */
  canFall(): boolean;
  /** An act may have changed pieces or rubble, of which the world has no event. */
  onChange(): void;
}

/**
 * Carries out the player's acts in one world, one at a time, and takes them back. The world's own history holds only
 * edits, so this one runs beside it: every undoable edit must be made in `perform`, and undone through here.
 */
export class History {
  private readonly done: Act[] = [];
  private undone: Act[] = [];
  private queue: Promise<unknown> = Promise.resolve();
  /** The act that more of the same stroke would join. */
  private last?: { stroke?: object; act: Act };
  /** Where pieces and rubble have become ground. */
  private settled: { revision: number; bounds: Box3 }[] = [];

  constructor(
    private readonly world: World,
    private readonly tally: Tally,
    private readonly hooks: Hooks,
  ) {
    world.on('edit', ({ revision, edits, bounds }) => {
      const isModel = edits.some((edit) => edit.type === 'build' && edit.shape.type === 'model');
      if (isModel && this.done.length + this.undone.length > 0) this.settled.push({ revision, bounds: toBox3(bounds) });
    });
  }

  /** Runs `work` when all earlier acts have ended. Consecutive calls with the same `stroke` are one act. */
  perform(name: string, work: (act: Act) => unknown, stroke?: object): Promise<void> {
    return this.inTurn(() => this.run(name, work, stroke));
  }

  /**
   * For an act whose effect comes later, as a thrown bomb's does. Until then `reversal` calls it off. Call the result
   * when it is due: it then becomes the latest act, unless it has been undone.
   */
  postpone(name: string, reversal: Reversal): (work: (act: Act) => unknown) => Promise<void> {
    const isIt = (act: Act): boolean => act.reversal === reversal;
    void this.perform(name, (act) => Object.assign(act, { reversal }));
    return (work) =>
      this.inTurn(async () => {
        if (!this.done.some(isIt)) return;
        this.done.splice(this.done.findIndex(isIt), 1);
        await this.run(name, work);
      });
  }

  /** What was dug out of a piece. It goes back only with the act that made the piece. */
  recordFromPiece(removed: Volumes, home: Vec3): void {
    const maker = this.done.findLast(({ homes }) => homes.some((each) => isSamePoint(each, home)));
    if (maker) maker.dugLater.push(removed);
    else this.tally.keep(removed);
  }

  /** Resolves to what the player is to be told. */
  travel(direction: Direction): Promise<string> {
    return this.inTurn(async () => {
      this.last = undefined;
      const act = (direction === 'undo' ? this.done : this.undone).at(-1);
      const notice = await (direction === 'undo' ? this.undo() : this.redo());
      this.conclude(act);
      return notice;
    });
  }

  /** Resolves when all acts so far have ended. */
  async idle(): Promise<void> {
    await this.queue;
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private async run(name: string, work: (act: Act) => unknown, stroke?: object): Promise<void> {
    const act = stroke && this.last?.stroke === stroke ? this.last.act : new Act(name);
    let hasFailed = true;
    try {
      await work(act);
      hasFailed = false;
    } finally {
      if (act !== this.last?.act && (act.isStep || !hasFailed)) {
        this.done.push(act);
        this.last = { stroke, act };
      }
      if (act.isStep || !hasFailed) this.undone = [];
      // A stamp is a model too.
      this.settled = this.settled.filter(({ revision }) => revision !== act.revision);
      this.conclude(act);
    }
  }

  private async undo(): Promise<string> {
    const act = this.done.at(-1);
    if (!act) return 'Nothing to undo';
    const hasChanged = await this.reverse(act, 'undo');
    this.done.pop();
    if (act.isStep || hasChanged) this.undone.push(act);
    for (const volumes of hasChanged ? [] : [...act.dug.splice(0), ...act.dugLater]) this.tally.keep(volumes);
    act.dugLater = [];
    if (hasChanged) return `Undone: ${act.name}${act.lasting ? `\n${act.lasting}` : ''}`;
    const next = this.done.at(-1);
    return `Cannot undo: ${act.name}\n${act.lasting ?? 'It changed nothing.'}${next ? `\nNext to undo: ${next.name}` : ''}`;
  }

  private async redo(): Promise<string> {
    for (let act = this.undone.at(-1); act; act = this.undone.at(-1)) {
      const hasChanged = await this.reverse(act, 'redo');
      this.undone.pop();
      if (act.isStep || hasChanged) this.done.push(act);
      if (hasChanged) return `Redone: ${act.name}`;
      // An empty step is passed over: the player was told that it was not undone.
      if (!act.isStep) return `Cannot redo: ${act.name}\n${act.lasting}`;
    }
    return 'Nothing to redo';
  }

  /** Whether it changed anything. */
  private async reverse(act: Act, direction: Direction): Promise<boolean> {
    if (!act.isStep) return (await act.reversal?.[direction]()) ?? false;
    const result = await this.world[direction]({ detach: this.hooks.canFall() && this.bearsSettled(act) });
    if (result) return !isSamePoint(result.bounds.min, result.bounds.max);
    Object.assign(act, { isStep: false, lasting: 'The history had no room to keep it.' });
    return false;
  }

  /** Whether something may rest on what the act made. If not, ground that hung in the air before it is left to hang. */
  private bearsSettled({ revision, bounds, homes }: Act): boolean {
    return this.settled.some(
      (each) => each.revision > revision && (homes.length > 0 || each.bounds.intersectsBox(bounds)),
    );
  }

  private conclude(act?: Act): void {
    this.tally.count(this.done.flatMap(({ dug, dugLater }) => [...dug, ...dugLater]));
    if (act?.reversal || act?.lasting) this.hooks.onChange();
  }
}
