// The undo and redo stacks. They hold the blocks that edits replaced, so nothing is copied or worked out in advance.
import type { ModelData } from '../model/model.js';
import { NODE_BYTES } from '../storage/block.js';
import { type Change, changeBytes, joinChanges, partWithin, reversed, treeBytes } from '../storage/change.js';
import type { Detached, Yields } from './types.js';
import { addYields, noYields, opposite } from './yields.js';

export type Direction = 'undo' | 'redo';

/** What can be taken back. */
export interface Deed {
  /** Oldest first. There are several only if edits that are not in the history came between those of a stroke. */
  readonly changes: Change[];
  readonly yields: Yields;
}

interface Step extends Deed {
  /** What its pieces did to the ground as they settled. An undo takes that back too, and a redo lets them fall anew. */
  readonly sequel: Deed;
  bytes: number;
}

const bytesOfPieces = ({ detached, reattached }: Yields): number =>
  [...detached, ...reattached].reduce((sum, { model }) => sum + treeBytes((model as ModelData).blocks), 0);

export class History {
  private readonly stacks: Record<Direction, Step[]> = { undo: [], redo: [] };
  private bytes = 0;
  /** The order in which changes were made. */
  private readonly times = new WeakMap<object, number>();
  private now = 0;
  /** The step that an edit with the same key would join. */
  private stroke: { key: string; step: Step; isInterrupted: boolean } | null = null;

  constructor(private readonly maxBytes: number) {}

  /** What an undo or a redo must take back. */
  next(direction: Direction): Deed | undefined {
    const step = this.stacks[direction].at(-1);
    if (!step) return undefined;
    const { yields, sequel } = step;
    const changes = [...step.changes, ...sequel.changes].sort((a, b) => this.timeOf(a) - this.timeOf(b));
    return { changes, yields: [yields, sequel.yields].reduce(addYields, noYields()) };
  }

  record(change: Change, yields: Yields, key: string | false | undefined): void {
    const { stroke } = this;
    if (key === false) {
      if (stroke) stroke.isInterrupted = true;
      return;
    }
    for (const step of this.stacks.redo.splice(0)) this.bytes -= step.bytes;
    if (!stroke || stroke.key !== key) {
      const step = this.push('undo', change, yields);
      this.stroke = key === undefined ? null : { key, step, isInterrupted: false };
    } else if (stroke.step === this.stacks.undo.at(-1)) {
      // Otherwise the stroke has outgrown the limit, and its rest is not kept either: half of it would be no undo.
      this.extend(stroke.step, change, yields, !stroke.isInterrupted);
      stroke.isInterrupted = false;
    }
    this.trim();
  }

  /** Records an edit that is no step of its own, but part of the one that cut `origin` loose, if that is still kept. */
  recordSequel(change: Change, yields: Yields, origin: Detached | undefined): void {
    this.record(change, yields, false);
    const step = origin && this.stacks.undo.findLast((each) => each.yields.detached.includes(origin));
    if (!step) return;
    this.extend(step, change, yields, false, step.sequel);
    this.trim();
  }

  /** The next step was taken back by `change`, which the opposite direction can take back in turn. */
  moved(direction: Direction, change: Change, yields: Yields): void {
    const step = this.stacks[direction].pop();
    this.bytes -= step?.bytes ?? 0;
    this.stroke = null;
    if (step && direction === 'undo') this.bequeath([...step.changes, ...step.sequel.changes]);
    if (step?.sequel.changes.length) {
      const [first, ...rest] = step.changes.map(reversed).reverse();
      const redo = this.push('redo', first, opposite(step.yields));
      for (const more of rest) this.extend(redo, more, noYields(), false);
    } else this.push(direction === 'undo' ? 'redo' : 'undo', change, yields);
    this.trim();
  }

  /**
   * An earlier step's rubble that settled after these changes lies on what they left, and taking it away would bring that
   * back. So that step takes them back again where they meet it, in their turn.
   */
  private bequeath(undone: readonly Change[]): void {
    for (const step of this.stacks.undo) {
      const own = [...step.sequel.changes];
      for (const change of undone) {
        const time = this.timeOf(change);
        if (own.some((each) => this.timeOf(each) === time)) continue;
        const later = own.filter((each) => this.timeOf(each) > time);
        const part = partWithin(change, later);
        if (part) this.extend(step, part, noYields(), false, step.sequel, time);
      }
    }
  }

  private timeOf(change: Change): number {
    return (change && this.times.get(change)) ?? 0;
  }

  private push(direction: Direction, change: Change, yields: Yields): Step {
    const step: Step = { changes: [], yields: noYields(), sequel: { changes: [], yields: noYields() }, bytes: 0 };
    this.stacks[direction].push(step);
    this.extend(step, change, yields, false);
    return step;
  }

  private extend(
    step: Step,
    change: Change,
    yields: Yields,
    joins: boolean,
    deed: Deed = step,
    time = ++this.now,
  ): void {
    const last = joins ? deed.changes.pop() : undefined;
    const joined = joinChanges(last, change);
    const growth = changeBytes(joined) - changeBytes(last) + (joins ? 0 : NODE_BYTES) + bytesOfPieces(yields);
    if (joined) this.times.set(joined, time);
    deed.changes.push(joined);
    addYields(deed.yields, yields);
    step.bytes += growth;
    this.bytes += growth;
  }

  /** Drops the steps that are furthest from the present. */
  private trim(): void {
    while (this.bytes > this.maxBytes) {
      const dropped = (this.stacks.undo.shift() ?? this.stacks.redo.shift()) as Step;
      this.bytes -= dropped.bytes;
      dropped.changes.length = 0;
    }
  }
}
