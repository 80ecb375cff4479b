// Lays programs and their data out in the kernels' memory.
import {
  ARRAY_ADDRESS,
  END,
  INSTRUCTION_WORDS,
  NOISE_BASIS,
  NOISE_OCTAVE_COUNT,
  NOISE_OCTAVES,
  NOISE_STYLE,
  OCTAVE_AMPLITUDE,
  OCTAVE_JUMP,
  OCTAVE_OFFSET_U,
  OCTAVE_OFFSET_V,
  OCTAVE_OFFSET_W,
  OCTAVE_SCALE,
  OCTAVE_SKEW,
  OCTAVE_SLOPE,
  OCTAVE_WORDS,
  OPCODE,
  OPERAND_A,
  OPERAND_B,
  OPERAND_C,
  OPERAND_D,
  PARAMETERS,
  STORE,
  TARGET,
  TILE_POINTS,
} from '../../kernels/assembly/layout.js';
import { CONSTANT, type Expression, inOrder, parametersWith } from './expressions.js';
import type { Noise, Octave } from './noise.js';
import type { Store } from './skipping.js';

const floatBits = (value: number): number => new Int32Array(Float32Array.of(value).buffer)[0];

const OPERANDS = [OPERAND_A, OPERAND_B, OPERAND_C, OPERAND_D];

function octaveWords({ scale, skew, offsets, amplitude, slope, jump }: Octave): number[] {
  const words = new Array<number>(OCTAVE_WORDS).fill(0);
  words[OCTAVE_SCALE / 4] = scale;
  words[OCTAVE_SKEW / 4] = skew;
  [words[OCTAVE_OFFSET_U / 4], words[OCTAVE_OFFSET_V / 4], words[OCTAVE_OFFSET_W / 4]] = offsets;
  words[OCTAVE_AMPLITUDE / 4] = floatBits(amplitude);
  words[OCTAVE_SLOPE / 4] = floatBits(slope);
  words[OCTAVE_JUMP / 4] = floatBits(jump);
  return words;
}

export class Assembler {
  private readonly words: number[] = [];
  private readonly constants = new Map<Expression, number>();
  /** The registers that are free. No program runs inside another, so all programs share them. */
  private readonly freeRegisters: number[] = [];

  constructor(readonly address: number) {}

  /** Returns the address of the words. */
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
      const words = new Array<number>(INSTRUCTION_WORDS).fill(0);
      words[OPCODE / 4] = op;
      words[TARGET / 4] = target;
      for (const [i, operand] of operands.entries()) words[OPERANDS[i] / 4] = operand;
      for (const [i, parameter] of parameters.entries()) words[PARAMETERS / 4 + i] = parameter;
      code.push(...words);
    };
    for (const step of steps) {
      // The target is allocated before the operands are freed, since a noise writes its target while it still reads
      // them.
      const target = this.freeRegisters.pop() ?? this.register(0);
      emit(step.op, target, step.operands.map(registerOf), step.noise ? this.noise(step.noise) : step.parameters);
      registers.set(step, target);
      for (const operand of step.operands) {
        if (lastUses.get(operand) !== step || !registers.has(operand)) continue;
        this.freeRegisters.push(registerOf(operand));
        registers.delete(operand);
      }
    }
    for (const [value, address] of stores)
      emit(STORE, 0, [registerOf(value)], parametersWith({ [ARRAY_ADDRESS]: address }));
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
    return parametersWith({
      [NOISE_OCTAVES]: this.append(octaves.flatMap(octaveWords)),
      [NOISE_OCTAVE_COUNT]: octaves.length,
      [NOISE_BASIS]: basis,
      [NOISE_STYLE]: style,
    });
  }
}
