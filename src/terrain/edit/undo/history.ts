// The undo and redo stacks. They hold the blocks that edits replaced, so nothing is copied or worked out in advance.
import { type Box, boxesOverlap, union } from '../../../base/maths/box.js';
import { NODE_BYTES } from '../../../volume/block.js';
import { diffBytes, joinDiffs, type OctreeDiff, partWithin, reversed } from '../../../volume/diff.js';
import type { ModelData } from '../../../volume/model/model.js';
import { treeBytes } from '../../../volume/octree.js';
import type { Detached, EditResult, Yields } from '../types.js';
import { addYields, noYields, opposite } from '../yields/yields.js';
import { type Interference, OutsideEdits } from './outside-edits.js';

export type Direction = 'undo' | 'redo';

interface Changes {
  /** Oldest first. There are several only if edits that are not in the history came between those of a stroke. */
  readonly changes: OctreeDiff[];
  readonly yields: Yields;
}

/** What can be taken back. */
export interface Deed extends Changes {
  /** Whether it is nothing but paint. */
  readonly isPaint: boolean;
  readonly interference: Interference | null;
}

/** An edit as it was committed. Its `yields` are the originals, of which the game's `result` has copies. */
export interface Commit {
  readonly change: OctreeDiff;
  readonly yields: Yields;
  readonly result: EditResult;
}

interface Step extends Changes {
  readonly id: symbol;
  /** Outside edits matter to it if they come after this time, and meet this box. */
  readonly since: number;
  bounds: Box;
  isPaint: boolean;
  /** What its pieces did to the ground as they settled. An undo takes that back too, and a redo lets them fall anew. */
  readonly sequel: Changes;
  bytes: number;
}

const bytesOfPieces = ({ detached, reattached }: Yields): number =>
  [...detached, ...reattached].reduce((sum, { model }) => sum + treeBytes((model as ModelData).blocks), 0);

export class History {
  private readonly stacks: Record<Direction, Step[]> = { undo: [], redo: [] };
  private readonly outside = new OutsideEdits();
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
    const total = [yields, sequel.yields].reduce(addYields, noYields());
    return { changes, yields: total, isPaint: step.isPaint, interference: this.outside.near(step) };
  }

  record({ change, yields, result }: Commit, key: string | false | undefined): void {
    const { stroke } = this;
    if (key === false) {
      if (stroke) stroke.isInterrupted = true;
      if (this.isNearStep(result.bounds)) this.outside.addEdit(++this.now, result);
      this.trim();
      return;
    }
    const isPaint = result.edits.every(({ type }) => type === 'paint');
    for (const step of this.stacks.redo.splice(0)) this.bytes -= step.bytes;
    if (!stroke || stroke.key !== key) {
      const step = this.push('undo', change, yields, { bounds: result.bounds, isPaint });
      this.stroke = key === undefined ? null : { key, step, isInterrupted: false };
    } else if (stroke.step === this.stacks.undo.at(-1)) {
      // Otherwise the stroke has outgrown the limit, and its rest is not kept either: half of it would be no undo.
      this.extend(stroke.step, change, yields, !stroke.isInterrupted);
      stroke.step.bounds = union(stroke.step.bounds, result.bounds);
      stroke.step.isPaint &&= isPaint;
      stroke.isInterrupted = false;
    }
    this.trim();
  }

  /** Records an edit that is no step of its own, but part of the one that cut `origin` loose, if that is still kept. */
  recordSequel({ change, yields, result: { bounds } }: Commit, origin: Detached | undefined): void {
    if (this.stroke) this.stroke.isInterrupted = true;
    const step = origin && this.stacks.undo.findLast((each) => each.yields.detached.includes(origin));
    if (step) {
      this.extend(step, change, yields, false, step.sequel);
      step.bounds = union(step.bounds, bounds);
    }
    if (this.isNearStep(bounds)) this.outside.addMerge(++this.now, bounds, step?.id);
    this.trim();
  }

  /** The next step was taken back by `change`, which the opposite direction can take back in turn. */
  moved(direction: Direction, { change, yields }: Commit): void {
    const step = this.stacks[direction].pop() as Step;
    this.bytes -= step.bytes;
    // The worker has returned copies, and a destruction knows its pieces by the originals.
    if (yields.reattached.length > 0) yields.reattached = [...step.yields.detached];
    this.stroke = null;
    if (direction === 'undo') this.bequeath([...step.changes, ...step.sequel.changes]);
    if (step.sequel.changes.length > 0) {
      const [first, ...rest] = step.changes.map(reversed).reverse();
      const redo = this.push('redo', first, opposite(step.yields), step, step.since);
      for (const more of rest) this.extend(redo, more, noYields(), false);
    } else this.push(direction === 'undo' ? 'redo' : 'undo', change, yields, step);
    this.trim();
  }

  /**
   * An earlier step's rubble that settled after these changes lies on what they left, and taking it away would bring that
   * back. So that step takes them back again where they meet it, in their turn.
   */
  private bequeath(undone: readonly OctreeDiff[]): void {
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

  private timeOf(change: OctreeDiff): number {
    return (change && this.times.get(change)) ?? 0;
  }

  private get steps(): Step[] {
    return [...this.stacks.undo, ...this.stacks.redo];
  }

  private isNearStep(bounds: Box): boolean {
    return this.steps.some((step) => boxesOverlap(step.bounds, bounds));
  }

  private push(
    direction: Direction,
    change: OctreeDiff,
    yields: Yields,
    { bounds, isPaint }: Pick<Step, 'bounds' | 'isPaint'>,
    since = this.now,
  ): Step {
    const step: Step = {
      ...{ id: Symbol('step'), since, bounds: structuredClone(bounds), isPaint, bytes: 0 },
      ...{ changes: [], yields: noYields(), sequel: { changes: [], yields: noYields() } },
    };
    this.stacks[direction].push(step);
    this.extend(step, change, yields, false);
    return step;
  }

  private extend(
    step: Step,
    change: OctreeDiff,
    yields: Yields,
    joins: boolean,
    deed: Changes = step,
    time = ++this.now,
  ): void {
    const last = joins ? deed.changes.pop() : undefined;
    const joined = joinDiffs(last, change);
    const growth = diffBytes(joined) - diffBytes(last) + (joins ? 0 : NODE_BYTES) + bytesOfPieces(yields);
    if (joined) this.times.set(joined, time);
    deed.changes.push(joined);
    addYields(deed.yields, yields);
    step.bytes += growth;
    this.bytes += growth;
  }

  /** Drops the steps that are furthest from the present, and the outside edits that only they needed. */
  private trim(): void {
    const { outside } = this;
    for (;;) {
      if (!outside.isEmpty)
        outside.forgetBefore(this.steps.reduce((least, { since }) => Math.min(least, since), Infinity));
      if (this.bytes + outside.bytes <= this.maxBytes) return;
      const dropped = (this.stacks.undo.shift() ?? this.stacks.redo.shift()) as Step;
      this.bytes -= dropped.bytes;
      dropped.changes.length = 0;
    }
  }
}
