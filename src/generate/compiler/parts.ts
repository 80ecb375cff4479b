// Tells which part of a pruned field each expression belongs to.
import { each, type Pausing } from '../../base/threads/steps.js';
import { LOAD_COLUMN, STORE } from '../../kernels/assembly/layout.js';
import { type Expression, type Part, type TreeNode, tableFor, usersFirst } from './expressions.js';

export function commonAncestor<Node extends TreeNode<Node>>(
  a: Node | undefined,
  b: Node | undefined,
): Node | undefined {
  while (a && b && a !== b) {
    if (a.id < b.id) a = a.parent;
    else b = b.parent;
  }
  return b && a;
}

/** For each expression under the roots, the innermost part that holds all its users. */
export function* partsOf(roots: readonly Expression[]): Pausing<(expression: Expression) => Part | undefined> {
  const parts = tableFor<Part | undefined>(roots);
  for (const { id, op, part } of roots) parts[id] = op === STORE ? part : undefined;
  yield* each(usersFirst(roots), (user) => {
    for (const { id, op } of user.operands) {
      // Reading a column costs less than a loop of its own would, so it stays outside its gate.
      const part = (op !== LOAD_COLUMN && user.part) || parts[user.id];
      parts[id] = id in parts ? commonAncestor(parts[id], part) : part;
    }
  });
  return ({ id }) => parts[id];
}
