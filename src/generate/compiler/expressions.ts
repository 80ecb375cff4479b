// Expressions of the kernels' few ops. Equal expressions are one object, so nothing is computed twice.
import {
  ABSOLUTE,
  ADD,
  DIVIDE,
  FLOOR,
  MAXIMUM,
  MINIMUM,
  MULTIPLY,
  PARAMETERS,
  ROOT,
  SELECT,
  SUBTRACT,
} from '../../kernels/assembly/layout.js';
import type { Noise } from './noise.js';

/** The op of a constant. It needs no instruction, since its register holds its one parameter from the start. */
export const CONSTANT = -1;
/** Every value saturates at this magnitude, so no float32 overflows and none becomes NaN. */
export const HUGE = 2 ** 56;

export const saturated = (value: number): number => Math.fround(Math.min(Math.max(value, -HUGE), HUGE));

export interface Expression {
  /** An expression's id is greater than its operands' ids, so sorting by id gives an order of evaluation. */
  readonly id: number;
  readonly op: number;
  readonly operands: readonly Expression[];
  readonly parameters: readonly number[];
  readonly noise?: Noise;
}

const FOLDS: Record<number, (a: number, b: number, c: number) => number> = {
  [ADD]: (a, b) => a + b,
  [SUBTRACT]: (a, b) => a - b,
  [MULTIPLY]: (a, b) => a * b,
  [DIVIDE]: (a, b) => (b === 0 ? 0 : a / b),
  [MINIMUM]: (a, b) => Math.min(a, b),
  [MAXIMUM]: (a, b) => Math.max(a, b),
  [ABSOLUTE]: (a) => Math.abs(a),
  [FLOOR]: (a) => Math.floor(a),
  [ROOT]: (a) => Math.sqrt(Math.max(a, 0)),
  [SELECT]: (test, negative, otherwise) => (test < 0 ? negative : otherwise),
};

/** An instruction's parameters: those of `base`, with `fields` set. Its keys are the byte offsets that layout.ts names. */
export function parametersWith(fields: Record<number, number>, base: readonly number[] = []): number[] {
  const parameters = [...base];
  for (const [offset, value] of Object.entries(fields)) parameters[(Number(offset) - PARAMETERS) / 4] = value;
  return parameters;
}

/** The parameter at one of the byte offsets that layout.ts names. */
export const parameterOf = ({ parameters }: Expression, offset: number): number =>
  parameters[(offset - PARAMETERS) / 4];

export const constantOf = (expression: Expression | undefined): number | undefined =>
  expression?.op === CONSTANT ? expression.parameters[0] : undefined;

export class Expressions {
  private readonly known = new Map<string, Expression>();

  get count(): number {
    return this.known.size;
  }

  make(op: number, operands: readonly Expression[], parameters: readonly number[] = [], noise?: Noise): Expression {
    const key = `${op}/${operands.map(({ id }) => id)}/${parameters}/${noise ? JSON.stringify(noise) : ''}`;
    const expression = this.known.get(key) ?? { id: this.known.size, op, operands, parameters, noise };
    this.known.set(key, expression);
    return expression;
  }

  constant(value: number): Expression {
    return this.make(CONSTANT, [], [saturated(value)]);
  }

  /** An arithmetic op, simplified only in ways that keep its float32 result. */
  apply(op: number, ...terms: (Expression | number)[]): Expression {
    const operands = terms.map((term) => (typeof term === 'number' ? this.constant(term) : term));
    const [a, b, c] = operands.map(constantOf);
    if (operands.every((operand) => operand.op === CONSTANT)) return this.constant(FOLDS[op](a ?? 0, b ?? 0, c ?? 0));
    if (op === SELECT && a !== undefined) return operands[a < 0 ? 1 : 2];
    if ((op === ADD && a === 0) || (op === MULTIPLY && a === 1)) return operands[1];
    if (((op === ADD || op === SUBTRACT) && b === 0) || (op === MULTIPLY && b === 1)) return operands[0];
    if ((op === MINIMUM || op === MAXIMUM) && operands[0] === operands[1]) return operands[0];
    return this.make(op, operands);
  }

  /** The same op on other operands. */
  remake({ op, parameters, noise }: Expression, operands: readonly Expression[]): Expression {
    return op in FOLDS ? this.apply(op, ...operands) : this.make(op, operands, parameters, noise);
  }
}

/** Everything that the roots need, operands first. */
export function inOrder(roots: readonly Expression[]): Expression[] {
  const found = new Set(roots);
  for (const expression of found) for (const operand of expression.operands) found.add(operand);
  return [...found].sort((a, b) => a.id - b.id);
}

/** Works out something for each expression under the roots, from what was worked out for its operands. */
export function derive<T>(
  roots: readonly Expression[],
  rule: (expression: Expression, operands: T[]) => T,
): (expression: Expression) => T {
  const results = new Map<Expression, T>();
  const resultOf = (expression: Expression): T => results.get(expression) as T;
  for (const expression of inOrder(roots)) results.set(expression, rule(expression, expression.operands.map(resultOf)));
  return resultOf;
}
