// Spares the noise behind a `select` for each tile of points that all take the other side. Pruning needs a whole box to
// take it, which a box that holds the surface seldom does.
import { each, type Pausing } from '../../base/threads/steps.js';
import { MAXIMUM, NOISE, SELECT } from '../../kernels/assembly/layout.js';
import { derive, type Expression, type Expressions, type TreeNode, tableFor, usersFirst } from './expressions.js';
import { commonAncestor } from './parts.js';

/** One side of a select. Its parent is the next side around it. */
interface Branch extends TreeNode<Branch> {
  /** Negative where this side and all those around it are taken. */
  readonly guard: Expression;
}

/** The parameters of a noise whose last operand is its guard. */
const GUARDED = [1];

export const isGuarded = ({ noise, parameters }: Expression): boolean => !!noise && parameters.length > 0;

export function* withGuards(e: Expressions, roots: Expression[]): Pausing<Expression[]> {
  const branches = tableFor<Branch | undefined>(roots);
  const guards = new Map<Expression, Expression>();
  for (const { id } of roots) branches[id] = undefined;
  yield* each(usersFirst(roots), (user) => {
    const parent = branches[user.id];
    if (parent && user.op === NOISE) guards.set(user, parent.guard);
    for (const [i, { id }] of user.operands.entries()) {
      let branch = parent;
      if (user.op === SELECT && i > 0) {
        const own = e.apply(SELECT, user.operands[0], 2 * i - 3, 3 - 2 * i);
        branch = { id: 2 * user.id + i, parent, guard: parent ? e.apply(MAXIMUM, own, parent.guard) : own };
      }
      branches[id] = id in branches ? commonAncestor(branches[id], branch) : branch;
    }
  });
  // A guard is made of the expressions as they are, so the noise that it needs must stay so too.
  for (const needed of usersFirst([...guards.values()])) guards.delete(needed);
  if (guards.size === 0) return roots;
  return roots.map(
    yield* derive<Expression>(roots, (expression, operands) => {
      const guard = guards.get(expression);
      return guard ? e.make(NOISE, [...operands, guard], GUARDED, expression.noise) : e.remake(expression, operands);
    }),
  );
}
