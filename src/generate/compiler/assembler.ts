// Lays programs and their data out in the kernels' memory.
import { END, INSTRUCTION_WORDS, STORE, TILE_POINTS } from '../../kernels/assembly/layout.js';
import { CONSTANT, type Expression, inOrder } from './expressions.js';
import type { Noise } from './noise.js';
import type { Store } from './skipping.js';

const floatBits = (value: number): number => new Int32Array(Float32Array.of(value).buffer)[0];

export class Assembler {
  private readonly words: number[] = [];
  private readonly constants = new Map<Expression, number>();
  /** No program runs inside another, so all share these. */
  private readonly freeRegisters: number[] = [];

  constructor(readonly address: number) {}

  /** Returns their address. */
  append(words: Iterable<number>): number {
    const address = this.address + this.words.length * 4;
    for (const word of words) this.words.push(word);
    return address;
  }

  appendBytes(bytes: readonly number[]): number {
    const padded = new Uint8Array((bytes.length + 3) & ~3);
    padded.set(bytes);
    return this.append(new Int32Array(padded.buffer));
  }

  finish(): Uint8Array {
    return new Uint8Array(Int32Array.from(this.words).buffer);
  }

  /** Assembles a program that stores each value in its array, and returns the program's address. */
  program(stores: readonly Store[]): number {
    const steps = inOrder(stores.map(([value]) => value)).filter(({ op }) => op !== CONSTANT);
    const lastUses = new Map<Expression, Expression | null>();
    for (const step of steps) for (const operand of step.operands) lastUses.set(operand, step);
    for (const [value] of stores) lastUses.set(value, null);

    const registers = new Map<Expression, number>();
    const registerOf = (value: Expression): number => registers.get(value) ?? this.constant(value);
    const code: number[] = [];
    const emit = (op: number, target: number, operands: number[], parameters: readonly number[]): void => {
      const words = [op, target, ...[0, 1, 2, 3].map((i) => operands[i]), ...parameters];
      for (let i = 0; i < INSTRUCTION_WORDS; i++) code.push(words[i] ?? 0);
    };
    for (const step of steps) {
      // Taken before the operands are freed: a noise writes its target while it still reads them.
      const target = this.freeRegisters.pop() ?? this.register(0);
      emit(step.op, target, step.operands.map(registerOf), step.noise ? this.noise(step.noise) : step.parameters);
      registers.set(step, target);
      for (const operand of step.operands) {
        if (lastUses.get(operand) !== step || !registers.has(operand)) continue;
        this.freeRegisters.push(registerOf(operand));
        registers.delete(operand);
      }
    }
    for (const [value, address] of stores) emit(STORE, 0, [registerOf(value)], [address]);
    this.freeRegisters.push(...registers.values());
    return this.append([...code, END]);
  }

  private register(value: number): number {
    while (this.words.length % 16 !== 0) this.words.push(0);
    return this.append(new Array(TILE_POINTS).fill(floatBits(value)));
  }

  private constant(expression: Expression): number {
    const address = this.constants.get(expression) ?? this.register(expression.parameters[0]);
    this.constants.set(expression, address);
    return address;
  }

  private noise({ octaves, basis, style }: Noise): number[] {
    const records = octaves.flatMap(({ scale, skew, offsets, amplitude, slope, jump }) => [
      scale,
      skew,
      ...offsets,
      ...[amplitude, slope, jump].map(floatBits),
    ]);
    return [this.append(records), octaves.length, basis, style];
  }
}
