// Runs a compiled field program over a list of points, a tile at a time.

import {
  ABSOLUTE,
  ADD,
  ARRAY_ADDRESS,
  ARRAY_BYTES,
  COORDINATE,
  COORDINATE_AXIS,
  COORDINATE_ORIGIN,
  COORDINATE_SIDE,
  DIVIDE,
  END,
  FLOOR,
  HEIGHT,
  HEIGHT_IS_BOXED,
  HEIGHT_LOW,
  HIGH,
  INSTRUCTION_WORDS,
  LOAD,
  LOAD_COLUMN,
  MAXIMUM,
  MINIMUM,
  MULTIPLY,
  NOISE,
  NOISE_BASIS,
  NOISE_LOW,
  OPCODE,
  OPERAND_A,
  OPERAND_B,
  OPERAND_C,
  REGISTER_BYTES,
  ROOT,
  SELECT,
  SIMPLEX_2D,
  STORE,
  SUBTRACT,
  TARGET,
} from '../layout';
import { boundOctaves, sumOctaves } from '../noise/fractal';
import { boundHeights, sampleHeights } from '../noise/heightmap';
import { GREATEST } from '../noise/tile';
import { Y_OFFSET, Z_OFFSET } from '../shared';

/** For each point, the byte offset of its column in the column cache. */
export const COLUMN_OF = memory.data(ARRAY_BYTES, 16);
/** For the programs that bound: how far a box reaches from its point along each axis, in voxels. */
export const HALF_EXTENT = memory.data(12, 4);

function copy(target: usize, source: usize, bytes: usize): void {
  for (let i: usize = 0; i < bytes; i += 16) v128.store(target + i, v128.load(source + i));
}

function boxRadius(basis: i32): f32 {
  const x = <f32>load<i32>(HALF_EXTENT);
  const y: f32 = basis !== SIMPLEX_2D ? <f32>load<i32>(HALF_EXTENT, Y_OFFSET) : 0;
  const z = <f32>load<i32>(HALF_EXTENT, Z_OFFSET);
  return sqrt<f32>(x * x + y * y + z * z);
}

function arithmetic(op: i32, out: usize, a: usize, b: usize, c: usize, bytes: usize): void {
  const zero = f32x4.splat(0);
  let i: usize = 0;
  switch (op) {
    case ADD:
      for (; i < bytes; i += 16) v128.store(out + i, f32x4.add(v128.load(a + i), v128.load(b + i)));
      break;
    case SUBTRACT:
      for (; i < bytes; i += 16) v128.store(out + i, f32x4.sub(v128.load(a + i), v128.load(b + i)));
      break;
    case MULTIPLY:
      for (; i < bytes; i += 16) v128.store(out + i, f32x4.mul(v128.load(a + i), v128.load(b + i)));
      break;
    case DIVIDE:
      for (; i < bytes; i += 16) {
        const divisor = v128.load(b + i);
        v128.store(out + i, v128.and(f32x4.div(v128.load(a + i), divisor), f32x4.ne(divisor, zero)));
      }
      break;
    case MINIMUM:
      for (; i < bytes; i += 16) v128.store(out + i, f32x4.pmin(v128.load(a + i), v128.load(b + i)));
      break;
    case MAXIMUM:
      for (; i < bytes; i += 16) v128.store(out + i, f32x4.pmax(v128.load(a + i), v128.load(b + i)));
      break;
    case ABSOLUTE:
      for (; i < bytes; i += 16) v128.store(out + i, f32x4.abs(v128.load(a + i)));
      break;
    case FLOOR:
      for (; i < bytes; i += 16) v128.store(out + i, f32x4.floor(v128.load(a + i)));
      break;
    case ROOT:
      for (; i < bytes; i += 16) v128.store(out + i, f32x4.sqrt(f32x4.pmax(zero, v128.load(a + i))));
      break;
    case SELECT:
      for (; i < bytes; i += 16) {
        v128.store(out + i, v128.bitselect(v128.load(b + i), v128.load(c + i), f32x4.lt(v128.load(a + i), zero)));
      }
      break;
  }
}

function coordinate(instruction: usize, out: usize, points: usize, bytes: usize): void {
  const axis = load<usize>(instruction, COORDINATE_AXIS);
  const toSide = load<i32>(instruction, COORDINATE_SIDE) * load<i32>(axis << 2, HALF_EXTENT);
  const offset = i32x4.splat(toSide - load<i32>(instruction, COORDINATE_ORIGIN));
  const source = points + axis * ARRAY_BYTES;
  for (let i: usize = 0; i < bytes; i += 16) {
    v128.store(out + i, f32x4.convert_i32x4_s(i32x4.add(v128.load(source + i), offset)));
  }
}

function gather(out: usize, values: usize, offsets: usize, bytes: usize): void {
  for (let i: usize = 0; i < bytes; i += 16) {
    let four = v128.load32_zero(values + load<usize>(offsets + i));
    four = v128.load32_lane(values + load<usize>(offsets + i, 4), four, 1);
    four = v128.load32_lane(values + load<usize>(offsets + i, 8), four, 2);
    v128.store(out + i, v128.load32_lane(values + load<usize>(offsets + i, 12), four, 3));
  }
}

function runTile(program: usize, points: usize, arrayOffset: usize, bytes: usize): void {
  for (let instruction = program; load<i32>(instruction, OPCODE) !== END; instruction += INSTRUCTION_WORDS * 4) {
    const op = load<i32>(instruction, OPCODE);
    const out = load<usize>(instruction, TARGET);
    const a = load<usize>(instruction, OPERAND_A);
    const array = load<usize>(instruction, ARRAY_ADDRESS);
    if (op <= SELECT)
      arithmetic(op, out, a, load<usize>(instruction, OPERAND_B), load<usize>(instruction, OPERAND_C), bytes);
    else if (op === COORDINATE) coordinate(instruction, out, points, bytes);
    else if (op === NOISE) sumOctaves(instruction, points, bytes);
    else if (op === NOISE_LOW) boundOctaves(instruction, points, bytes, boxRadius(load<i32>(instruction, NOISE_BASIS)));
    else if (op === HIGH) copy(out, GREATEST, bytes);
    else if (op === LOAD) copy(out, array + arrayOffset, bytes);
    else if (op === STORE) copy(array + arrayOffset, a, bytes);
    else if (op === LOAD_COLUMN) gather(out, array, COLUMN_OF + arrayOffset, bytes);
    else if (op === HEIGHT) sampleHeights(instruction, points, bytes);
    else if (op === HEIGHT_LOW) {
      const boxed = load<i32>(instruction, HEIGHT_IS_BOXED);
      boundHeights(
        instruction,
        points,
        bytes,
        boxed * load<i32>(HALF_EXTENT),
        boxed * load<i32>(HALF_EXTENT, Z_OFFSET),
      );
    }
  }
}

/** The program's arrays are read and written from element `first` on. Up to three points past the end are run too. */
export function run(program: usize, points: usize, count: i32, first: i32): void {
  const total = (<usize>((count + 3) & ~3)) << 2;
  for (let done: usize = 0; done < total; done += REGISTER_BYTES) {
    runTile(program, points + done, <usize>(first << 2) + done, min<usize>(total - done, REGISTER_BYTES));
  }
}
