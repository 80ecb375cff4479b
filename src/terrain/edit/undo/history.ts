// The undo and redo stacks. They hold the blocks that edits replaced, so nothing is copied or worked out in advance.
import { type Box, boxesOverlap, union } from '../../../base/maths/box.js';
import { NODE_BYTES } from '../../../volume/block.js';
import { diffBytes, joinDiffs, type OctreeDiff } from '../../../volume/diff.js';
import type { ModelData } from '../../../volume/model/model.js';
import { treeBytes } from '../../../volume/octree.js';
import type { EditResult, Yields } from '../types.js';
import { addYields, noYields } from '../yields/yields.js';
import { type Interference, OutsideEdits } from './outside-edits.js';

export type Direction = 'undo' | 'redo';

interface DiffSeries {
  /**
   * The diffs, oldest first. There are several only if edits that are not in the history came between those of a
   * stroke.
   */
  readonly diffs: OctreeDiff[];
  readonly yields: Yields;
}

/** A step of the history, as the edit worker needs it in order to revert it. */
export interface StepToRevert extends DiffSeries {
  /** Whether any of the step's edits is paint. */
  readonly hasPaint: boolean;
  readonly interference: Interference | null;
}

/** An edit as it was committed. Its `yields` are the originals, of which the game's `result` has copies. */
export interface Commit {
  readonly diff: OctreeDiff;
  readonly yields: Yields;
  readonly result: EditResult;
}

export interface UndoStep extends DiffSeries {
  readonly id: symbol;
  /** Outside edits affect the step if they come after this time and overlap `bounds`. */
  readonly since: number;
  bounds: Box;
  hasPaint: boolean;
  /**
   * What the step's pieces added to the ground as they merged. An undo reverts that too, and a redo lets them fall
   * again.
   */
  readonly merges: DiffSeries;
  bytes: number;
}

const bytesOfPieces = ({ detached, reattached }: Yields): number =>
  [...detached, ...reattached].reduce((sum, { model }) => sum + treeBytes((model as ModelData).blocks), 0);

export class History {
  readonly stacks: Record<Direction, UndoStep[]> = { undo: [], redo: [] };
  readonly outside = new OutsideEdits();
  private bytes = 0;
  /** When each diff was made, as a count. */
  private readonly times = new WeakMap<object, number>();
  now = 0;
  /** The step that an edit with the same key would join. */
  stroke: { key: string; step: UndoStep; isInterrupted: boolean } | null = null;
  /** Set by merges.ts once a piece has merged. It returns true if it has pushed the opposite step itself. */
  onRevert?: (history: History, direction: Direction, step: UndoStep) => boolean;

  constructor(private readonly maxBytes: number) {}

  /** The step that an undo or a redo would revert. */
  next(direction: Direction): StepToRevert | undefined {
    const step = this.stacks[direction].at(-1);
    if (!step) return undefined;
    const { yields, merges } = step;
    const diffs = [...step.diffs, ...merges.diffs].sort((a, b) => this.timeOf(a) - this.timeOf(b));
    const total = [yields, merges.yields].reduce(addYields, noYields());
    return { diffs, yields: total, hasPaint: step.hasPaint, interference: this.outside.near(step) };
  }

  record({ diff, yields, result }: Commit, key: string | false | undefined): void {
    const { stroke } = this;
    if (key === false) {
      if (stroke) stroke.isInterrupted = true;
      if (this.isNearStep(result.bounds)) this.outside.addEdit(++this.now, result);
      this.trim();
      return;
    }
    const hasPaint = result.edits.some(({ type }) => type === 'paint');
    for (const step of this.stacks.redo.splice(0)) this.bytes -= step.bytes;
    if (!stroke || stroke.key !== key) {
      const step = this.push('undo', diff, yields, { bounds: result.bounds, hasPaint });
      this.stroke = key === undefined ? null : { key, step, isInterrupted: false };
    } else if (stroke.step === this.stacks.undo.at(-1)) {
      // Otherwise the stroke has outgrown the limit, and its rest is not kept either: half of it would be no undo.
      this.extend(stroke.step, diff, yields, !stroke.isInterrupted);
      stroke.step.bounds = union(stroke.step.bounds, result.bounds);
      stroke.step.hasPaint ||= hasPaint;
      stroke.isInterrupted = false;
    }
    this.trim();
  }

  /** Records that the next step has been reverted, so that the opposite direction can revert that in turn. */
  recordRevert(direction: Direction, { diff, yields }: Commit): void {
    const step = this.stacks[direction].pop() as UndoStep;
    this.bytes -= step.bytes;
    // The worker has returned copies, and a destruction knows its pieces by the originals.
    if (yields.reattached.length > 0) yields.reattached = [...step.yields.detached];
    this.stroke = null;
    if (!this.onRevert?.(this, direction, step)) this.push(direction === 'undo' ? 'redo' : 'undo', diff, yields, step);
    this.trim();
  }

  timeOf(diff: OctreeDiff): number {
    return (diff && this.times.get(diff)) ?? 0;
  }

  private get steps(): UndoStep[] {
    return [...this.stacks.undo, ...this.stacks.redo];
  }

  isNearStep(bounds: Box): boolean {
    return this.steps.some((step) => boxesOverlap(step.bounds, bounds));
  }

  push(
    direction: Direction,
    diff: OctreeDiff,
    yields: Yields,
    { bounds, hasPaint }: Pick<UndoStep, 'bounds' | 'hasPaint'>,
    since = this.now,
  ): UndoStep {
    const step: UndoStep = {
      ...{ id: Symbol('step'), since, bounds: structuredClone(bounds), hasPaint, bytes: 0 },
      ...{ diffs: [], yields: noYields(), merges: { diffs: [], yields: noYields() } },
    };
    this.stacks[direction].push(step);
    this.extend(step, diff, yields, false);
    return step;
  }

  extend(
    step: UndoStep,
    diff: OctreeDiff,
    yields: Yields,
    joins: boolean,
    series: DiffSeries = step,
    time = ++this.now,
  ): void {
    const last = joins ? series.diffs.pop() : undefined;
    const joined = joinDiffs(last, diff);
    const growth = diffBytes(joined) - diffBytes(last) + (joins ? 0 : NODE_BYTES) + bytesOfPieces(yields);
    if (joined) this.times.set(joined, time);
    series.diffs.push(joined);
    addYields(series.yields, yields);
    step.bytes += growth;
    this.bytes += growth;
  }

  /** Drops the steps that are furthest from the present, and the outside edits that only they needed. */
  trim(): void {
    const { outside } = this;
    for (;;) {
      if (!outside.isEmpty)
        outside.forgetBefore(this.steps.reduce((least, { since }) => Math.min(least, since), Infinity));
      if (this.bytes + outside.bytes <= this.maxBytes) return;
      const dropped = (this.stacks.undo.shift() ?? this.stacks.redo.shift()) as UndoStep;
      this.bytes -= dropped.bytes;
      dropped.diffs.length = 0;
    }
  }
}
