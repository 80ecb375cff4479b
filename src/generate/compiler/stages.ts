// Divides a program into stages: calls of the noise kernels, and the loops of arithmetic between them.
import { each, type Pausing } from '../../base/threads/steps.js';
import { NOISE } from '../../kernels/assembly/layout.js';
import { CONSTANT, type Expression, type Part, tableFor, usersFirst } from './expressions.js';
import { partsOf } from './parts.js';

/** A longer loop takes long to optimise, and gains nothing. */
const MAX_LOOP_STEPS = 256;

export interface Stage {
  /** The stage is skipped wherever this part is pruned. */
  readonly part: Part | undefined;
  readonly steps: Expression[];
}

export const isCall = ({ op }: Expression): boolean => op >= NOISE;

/** Each step runs as late as it can, so that loops are long. */
export function* stagesOf(stores: readonly Expression[]): Pausing<Stage[]> {
  const partOf = yield* partsOf(stores);
  const keyOf = (step: Expression): Part | Expression | undefined => (isCall(step) ? step : partOf(step));
  // A step's level is how many stages must follow its own, one after another.
  const levelOf = tableFor<number>(stores);
  const levels: Map<Part | Expression | undefined, Stage[]>[] = [];
  yield* each(usersFirst(stores), (step) => {
    if (step.op === CONSTANT) return;
    const [level, key] = [levelOf[step.id] ?? 0, keyOf(step)];
    levels[level] ??= new Map();
    const stages = levels[level].get(key) ?? [];
    levels[level].set(key, stages);
    if (stages.length === 0 || stages[0].steps.length === MAX_LOOP_STEPS)
      stages.unshift({ part: partOf(step), steps: [] });
    stages[0].steps.unshift(step);
    for (const operand of step.operands) {
      levelOf[operand.id] = Math.max(levelOf[operand.id] ?? 0, level + Number(keyOf(operand) !== key));
    }
  });
  return levels.reverse().flatMap((level) => [...level.values()].flat());
}
