// The undo and redo stacks. They hold the blocks that edits replaced, so nothing is copied or worked out in advance.
import { NODE_BYTES } from '../storage/block.js';
import { type Change, changeBytes, joinChanges } from '../storage/change.js';
import type { Yields } from './types.js';
import { addYields, noYields } from './yields.js';

export type Direction = 'undo' | 'redo';

export interface Step {
  /** Oldest first. There are several only if edits that are not in the history came between those of a stroke. */
  readonly changes: Change[];
  readonly yields: Yields;
  bytes: number;
}

export class History {
  private readonly stacks: Record<Direction, Step[]> = { undo: [], redo: [] };
  private bytes = 0;
  /** The step that an edit with the same key would join. */
  private stroke: { key: string; step: Step; isInterrupted: boolean } | null = null;

  constructor(private readonly maxBytes: number) {}

  /** What an undo or a redo must take back. */
  next(direction: Direction): Step | undefined {
    return this.stacks[direction].at(-1);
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
    } else if (stroke.step === this.next('undo')) {
      // Otherwise the stroke has outgrown the limit, and its rest is not kept either: half of it would be no undo.
      this.extend(stroke.step, change, yields, !stroke.isInterrupted);
      stroke.isInterrupted = false;
    }
    this.trim();
  }

  /** The next step was taken back by `change`, which the opposite direction can take back in turn. */
  moved(direction: Direction, change: Change, yields: Yields): void {
    this.bytes -= this.stacks[direction].pop()?.bytes ?? 0;
    this.stroke = null;
    this.push(direction === 'undo' ? 'redo' : 'undo', change, yields);
    this.trim();
  }

  private push(direction: Direction, change: Change, yields: Yields): Step {
    const step: Step = { changes: [], yields: noYields(), bytes: 0 };
    this.stacks[direction].push(step);
    this.extend(step, change, yields, false);
    return step;
  }

  private extend(step: Step, change: Change, yields: Yields, joins: boolean): void {
    const last = joins ? step.changes.pop() : undefined;
    const joined = joinChanges(last, change);
    const growth = changeBytes(joined) - changeBytes(last) + (joins ? 0 : NODE_BYTES);
    step.changes.push(joined);
    addYields(step.yields, yields);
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
