// The hardness of a terrain's own material, as an expression. Its bounds tell a dig with `power` where nothing, or
// everything, is too hard. The bounds of the material would not, since they hold every index between two others.
import type { Pausing } from '../../base/threads/steps.js';
import { FLOOR, MAXIMUM, MINIMUM, SELECT, SUBTRACT } from '../../kernels/assembly/layout.js';
import { constantOf, derive, type Expression, type Expressions } from './expressions.js';

/**
 * Returns the hardness as its rank: how many materials are softer. `material` is a whole index, as `lowerTerrain` gives
 * it.
 */
export function* hardnessRank(e: Expressions, material: Expression, hardness: readonly number[]): Pausing<Expression> {
  const ranks = hardness.map((own) => hardness.filter((other) => other < own).length);
  /** The steps of the list, from its end. A constant index folds them away. */
  const rankOf = (index: Expression): Expression =>
    ranks.reduceRight(
      (above, rank, i) =>
        i === ranks.length - 1 || rank === ranks[i + 1]
          ? above
          : e.apply(SELECT, e.apply(SUBTRACT, index, i + 1), rank, above),
      e.constant(ranks[ranks.length - 1]),
    );
  // The steps do their own rounding and clamping, so that of the index is taken off.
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
