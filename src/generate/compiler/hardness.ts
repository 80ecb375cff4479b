// The hardness of a terrain's own material, as an expression. Its bounds tell a dig with `power` where nothing, or
// everything, is too hard. The bounds of the material would not, since they hold every index between two others.
import { clamp } from '../../base/maths/vector.js';
import type { Pausing } from '../../base/threads/steps.js';
import { FLOOR, MAXIMUM, MINIMUM, SELECT, SUBTRACT } from '../../kernels/assembly/layout.js';
import { constantOf, derive, type Expression, type Expressions } from './expressions.js';

/** Returns the rank of the material's hardness. `material` is a whole index, as `lowerTerrain` gives it. */
export function* hardnessRank(e: Expressions, material: Expression, ranks: readonly number[]): Pausing<Expression> {
  /** The indices after which the rank changes. */
  const steps = [...ranks.keys()].filter((i) => i + 1 < ranks.length && ranks[i] !== ranks[i + 1]);
  const rankOf = (index: Expression): Expression => {
    const constant = constantOf(index);
    if (constant !== undefined) return e.constant(ranks[clamp(Math.floor(constant), 0, ranks.length - 1)]);
    const last = e.constant(ranks[ranks.length - 1]);
    return steps.reduceRight((above, i) => e.apply(SELECT, e.apply(SUBTRACT, index, i + 1), ranks[i], above), last);
  };
  // `rankOf` does its own rounding and clamping, so that of the index is taken off.
  let index = material;
  for (const op of [MINIMUM, MAXIMUM, FLOOR]) if (index.op === op) [index] = index.operands;
  const choices = yield* derive<Expression | undefined>([index], ({ op, operands }, [, a, b]) => {
    const isChoice = (rank: Expression | undefined, i: number): boolean =>
      rank !== undefined || constantOf(operands[i]) !== undefined;
    if (op !== SELECT || !isChoice(a, 1) || !isChoice(b, 2)) return undefined;
    return e.apply(SELECT, operands[0], a ?? rankOf(operands[1]), b ?? rankOf(operands[2]));
  });
  return choices(index) ?? rankOf(index);
}
