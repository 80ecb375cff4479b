// Undo histories beside the world's own, such as one for each player. To each, the edits of the others are outside edits.
import { type Box, boxesOverlap, union } from '../base/maths/box.js';
import type { EditOutcome, EditRequest } from '../terrain/edit/editor.js';
import type { Detached, EditResult } from '../terrain/edit/types.js';
import { type Commit, History } from '../terrain/edit/undo/history.js';
import { recordMerge } from '../terrain/edit/undo/merges.js';
import type { Engine } from './engine.js';
import type { OnCommit, SeparateHistory } from './extension-types.js';

function boxAroundSteps({ stacks }: History): Box | undefined {
  const boxes = [...stacks.undo, ...stacks.redo].map(({ bounds }) => bounds);
  return boxes.length > 0 ? boxes.reduce(union, boxes[0]) : undefined;
}

export class Histories {
  /** Each with a box around all its steps, so that most edits need not be compared with them one by one. */
  private readonly separate = new Map<History, Box | undefined>();
  /** The histories that have recorded the commit under way as their own. */
  private recorded: readonly History[] = [];

  constructor(private readonly engine: Engine) {
    engine.commitHooks.add((_, { yields }, result) => {
      for (const [history, box] of this.separate) {
        if (this.recorded.includes(history)) this.separate.set(history, boxAroundSteps(history));
        else if (box && boxesOverlap(box, result.bounds)) history.record({ diff: undefined, yields, result }, false);
        else if (history.stroke) history.stroke.isInterrupted = true;
      }
      this.recorded = [];
    });
  }

  add(maxBytes: number): SeparateHistory {
    const { engine } = this;
    const history = new History(maxBytes);
    this.separate.set(history, undefined);
    const enqueue = (
      begin: () => EditRequest | null,
      record: (commit: Commit, outcome: EditOutcome) => void,
      onCommit: OnCommit,
    ): Promise<EditResult | null> =>
      engine.enqueue(begin, (commit, outcome) => {
        record(commit, outcome);
        engine.history.record(commit, false);
        this.recorded = [history];
        onCommit(commit.result);
      });
    return {
      edit: (edits, undoKey, onCommit) =>
        enqueue(
          () => ({ edits }),
          (commit) => history.record(commit, undoKey),
          onCommit,
        ),
      async undoOrRedo(direction, { detach, mayRevert, onCommit }) {
        let next: EditRequest | null = null;
        const begin = (): EditRequest | null => {
          const [step, revertStep] = [history.stacks[direction].at(-1), history.next(direction)];
          return step && revertStep && mayRevert(step) ? { revertStep, detach } : null;
        };
        const record = (commit: Commit, outcome: EditOutcome): void => {
          history.recordRevert(direction, commit);
          next = outcome.next ?? null;
        };
        return (await Promise.all([enqueue(begin, record, onCommit), detach && engine.edit(() => next, false)]))[0];
      },
      release: () => void this.separate.delete(history),
    };
  }

  /** A merge joins the step that cut `origin` loose, in whichever history has that. */
  recordMerge(commit: Commit, origin?: Detached): void {
    this.recorded = [this.engine.history, ...this.separate.keys()];
    for (const history of this.recorded) recordMerge(history, commit, origin);
  }
}
