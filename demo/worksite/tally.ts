import type { EditResult, Vec3, World } from 'karst';
import { readNote, writeNote } from '../world/notes.js';

type Volumes = EditResult['removed'];

/** A step of the world's undo history. */
interface Step {
  undoKey: string | undefined;
  /** Of its first edit. */
  revision: number;
  dug: Volumes[];
  /** The homes of the pieces that it cut loose, and what was dug out of those since. */
  homes: Vec3[];
  dugLater: Volumes[];
}

const plus = (counts: readonly number[], volumes: Volumes): number[] =>
  counts.map((count, i) => count + (volumes[i] ?? 0));

/**
 * Counts what the player has dug out of one world. The yields of an undo do not say whether it took back a dig or a
 * flattening, so this keeps its own steps beside the world's: every edit must be recorded, and undone through here.
 * The merge of a piece is no step, and counts nothing.
 */
export class Tally {
  /** Cubic metres, by material index. A change replaces the array. */
  mined: readonly number[];
  /** What no undo takes back. */
  private kept: readonly number[];
  private readonly done: Step[] = [];
  private undone: Step[] = [];
  private readonly awaited = new Set<Promise<unknown>>();

  constructor(private readonly world: World) {
    const noted = readNote(world, 'mined').split(' ').map(Number);
    this.kept = world.materials.map((_, i) => (Number.isFinite(noted[i]) && noted[i] > 0 ? noted[i] : 0));
    this.mined = this.kept;
  }

  /** `undoKey` is the edit's `undo` option. */
  record({ edits, removed, detached, revision }: EditResult, undoKey?: string): void {
    const { done } = this;
    const before = done.findLastIndex((step) => step.revision < revision);
    if (undoKey === undefined || done[before]?.undoKey !== undoKey) {
      done.splice(before + 1, 0, { undoKey, revision, dug: [], homes: [], dugLater: [] });
    }
    const step = done.findLast((each) => each.revision <= revision) as Step;
    step.homes.push(...detached.map(({ position }) => position));
    this.undone = [];
    if (!edits.some(({ type }) => type === 'dig')) return;
    step.dug.push(removed);
    this.count();
  }

  /** For a result that comes some time after its edit, as an explosion's does. An undo waits for it. */
  recordSoon(result: Promise<EditResult>): Promise<void> {
    const recorded = result.then((each) => this.record(each)).finally(() => this.awaited.delete(recorded));
    this.awaited.add(recorded);
    return recorded;
  }

  /** What was dug out of a piece. It goes back only with the edit that cut the piece loose, which restores it whole. */
  recordFromPiece(removed: Volumes, home: Vec3): void {
    const step = this.done.findLast(({ homes }) =>
      homes.some(({ x, y, z }) => x === home.x && y === home.y && z === home.z),
    );
    if (step) step.dugLater.push(removed);
    else this.kept = plus(this.kept, removed);
    this.count();
  }

  /** False if there is nothing to undo or redo. */
  async travel(direction: 'undo' | 'redo'): Promise<boolean> {
    if (this.awaited.size > 0) await Promise.allSettled(this.awaited);
    if (!(await this.world[direction]())) return false;
    const [from, to] = direction === 'undo' ? [this.done, this.undone] : [this.undone, this.done];
    const step = from.pop();
    if (step) {
      to.push({ ...step, dugLater: [] });
      this.count();
    }
    return true;
  }

  private count(): void {
    this.mined = this.done
      .flatMap(({ dug, dugLater }) => [...dug, ...dugLater])
      .reduce<readonly number[]>(plus, this.kept);
    writeNote(this.world, 'mined', this.mined.join(' '));
  }
}
