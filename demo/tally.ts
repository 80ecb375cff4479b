import type { EditResult, World } from 'karst';
import { readNote, writeNote } from './saving/notes.js';

/** A step of the world's undo history, and the counts on either side of it. */
interface Step {
  undoKey: string | undefined;
  before: readonly number[];
  after: readonly number[];
}

/**
 * Counts what the player has dug out of one world. The yields of an undo do not say whether it took back a dig or a
 * flattening, so this keeps its own steps beside the world's: every edit must be recorded, and undone through here.
 */
export class Tally {
  /** Cubic metres, by material index. A change replaces the array. */
  mined: readonly number[];
  private readonly done: Step[] = [];
  private undone: Step[] = [];

  constructor(private readonly world: World) {
    const noted = readNote(world, 'mined').split(' ').map(Number);
    this.mined = world.materials.map((_, i) => (Number.isFinite(noted[i]) && noted[i] > 0 ? noted[i] : 0));
  }

  /** `undoKey` is the edit's `undo` option. */
  record({ edits, removed }: EditResult, undoKey?: string): void {
    const before = this.mined;
    if (edits.some(({ type }) => type === 'dig')) this.keep(before.map((volume, i) => volume + (removed[i] ?? 0)));
    const last = this.done.at(-1);
    if (last && undoKey !== undefined && last.undoKey === undoKey) last.after = this.mined;
    else this.done.push({ undoKey, before, after: this.mined });
    this.undone = [];
  }

  /** False if there is nothing to undo or redo. */
  async travel(direction: 'undo' | 'redo'): Promise<boolean> {
    if (!(await this.world[direction]())) return false;
    const [from, to] = direction === 'undo' ? [this.done, this.undone] : [this.undone, this.done];
    const step = from.pop();
    if (step) {
      to.push(step);
      this.keep(direction === 'undo' ? step.before : step.after);
    }
    return true;
  }

  private keep(mined: readonly number[]): void {
    this.mined = mined;
    writeNote(this.world, 'mined', mined.join(' '));
  }
}
