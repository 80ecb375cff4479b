// What the history does about pieces that merge into the ground. Only a game with destruction ships it.
import { union } from '../../../base/maths/box.js';
import { type OctreeDiff, partWithin, reversed } from '../../../volume/diff.js';
import type { Detached } from '../types.js';
import { noYields, opposite } from '../yields/yields.js';
import type { Commit, Direction, History, UndoStep } from './history.js';

/**
 * Shares the diffs of an undone step with earlier steps whose pieces merged on top of them. Reverting such a merge
 * would otherwise bring the undone ground back, so the earlier step reverts those diffs again where they overlap it.
 */
function shareWithEarlierSteps(history: History, undone: readonly OctreeDiff[]): void {
  for (const step of history.stacks.undo) {
    const own = [...step.merges.diffs];
    for (const diff of undone) {
      const time = history.timeOf(diff);
      if (own.some((each) => history.timeOf(each) === time)) continue;
      const later = own.filter((each) => history.timeOf(each) > time);
      const part = partWithin(diff, later);
      if (part) history.extend(step, part, noYields(), false, step.merges, time);
    }
  }
}

/** The redo of a step with merges leaves them out, so that its pieces fall again. */
function onRevert(history: History, direction: Direction, step: UndoStep): boolean {
  if (direction === 'undo') shareWithEarlierSteps(history, [...step.diffs, ...step.merges.diffs]);
  if (step.merges.diffs.length === 0) return false;
  const [first, ...rest] = step.diffs.map(reversed).reverse();
  const redo = history.push('redo', first, opposite(step.yields), step, step.since);
  for (const more of rest) history.extend(redo, more, noYields(), false);
  return true;
}

/** Records the merge of a piece. It joins the step that cut `origin` loose, if that step is still kept, and returns whether it has. */
export function recordMerge(
  history: History,
  { diff, yields, result: { bounds } }: Commit,
  origin?: Detached,
): boolean {
  history.onRevert = onRevert;
  if (history.stroke) history.stroke.isInterrupted = true;
  const step = origin && history.stacks.undo.findLast((each) => each.yields.detached.includes(origin));
  if (step) {
    history.extend(step, diff, yields, false, step.merges);
    step.bounds = union(step.bounds, bounds);
  }
  if (history.isNearStep(bounds)) history.outside.add(++history.now, bounds, [], false, step?.id);
  history.trim();
  return step !== undefined;
}
