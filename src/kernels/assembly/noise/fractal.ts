// Sums of octaves, and bounds on them, for one tile of points.

import {
  ARRAY_BYTES,
  CELL_DISTANCE,
  CELL_ID,
  FBM,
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
  OPERAND_A,
  OPERAND_B,
  REGISTER_BYTES,
  RIDGED,
  SIMPLEX_2D,
  TARGET,
} from '../layout';
import { CLEARANCES, cellular } from './cellular';
import { LATTICE_U, LATTICE_V, LATTICE_W, simplex2, simplex3 } from './simplex';
import { FRACTIONS, GREATEST, placeOnAxis, WHOLES } from './tile';

/** An octave that may change by more than this over a box is not worth computing: its whole range is nearly as tight. */
const WORTHWHILE_CHANGE: f32 = 0.8;

const OCTAVE = memory.data(REGISTER_BYTES, 16);

let bytes: usize = 0;
let wholes: usize = 0;
let axisBytes: usize = 0;
let basis = SIMPLEX_2D;
let is3d = false;
let warped = false;
let style = FBM;

/** Takes the positions and the kind of noise from an instruction. */
function begin(instruction: usize, points: usize, tileBytes: usize): void {
  bytes = tileBytes;
  warped = load<usize>(instruction, OPERAND_B) !== 0;
  basis = load<i32>(instruction, NOISE_BASIS);
  is3d = basis !== SIMPLEX_2D;
  style = load<i32>(instruction, NOISE_STYLE);
  // Simplex noise reads unwarped points where they are.
  const isCopied = warped || basis >= CELL_DISTANCE;
  wholes = isCopied ? WHOLES : points;
  axisBytes = isCopied ? REGISTER_BYTES : ARRAY_BYTES;
  for (let axis: usize = 0; axis < 3 && isCopied; axis++) {
    placeOnAxis(axis, points, load<usize>(instruction + (axis << 2), OPERAND_B), tileBytes);
  }
}

/** A lattice coordinate is scale × its own axis + skew × the sum of the axes + offset. */
function placeInLattice(octave: usize): void {
  const scale = v128.load32_splat(octave, OCTAVE_SCALE);
  const skew = v128.load32_splat(octave, OCTAVE_SKEW);
  const offsetU = v128.load32_splat(octave, OCTAVE_OFFSET_U);
  const offsetV = v128.load32_splat(octave, OCTAVE_OFFSET_V);
  const offsetW = v128.load32_splat(octave, OCTAVE_OFFSET_W);
  const end = bytes;
  const xs = wholes;
  const ys = xs + axisBytes;
  const zs = ys + axisBytes;
  if (is3d) {
    for (let lane: usize = 0; lane < end; lane += 16) {
      const x = v128.load(xs + lane);
      const y = v128.load(ys + lane);
      const z = v128.load(zs + lane);
      const shared = i32x4.mul(i32x4.add(i32x4.add(x, y), z), skew);
      v128.store(lane, i32x4.add(i32x4.add(i32x4.mul(x, scale), shared), offsetU), LATTICE_U);
      v128.store(lane, i32x4.add(i32x4.add(i32x4.mul(y, scale), shared), offsetV), LATTICE_V);
      v128.store(lane, i32x4.add(i32x4.add(i32x4.mul(z, scale), shared), offsetW), LATTICE_W);
    }
  } else {
    for (let lane: usize = 0; lane < end; lane += 16) {
      const x = v128.load(xs + lane);
      const z = v128.load(zs + lane);
      const shared = i32x4.mul(i32x4.add(x, z), skew);
      v128.store(lane, i32x4.add(i32x4.add(i32x4.mul(x, scale), shared), offsetU), LATTICE_U);
      v128.store(lane, i32x4.add(i32x4.add(i32x4.mul(z, scale), shared), offsetV), LATTICE_V);
    }
  }
}

function shift(coordinate: usize, amount: v128): void {
  v128.store(coordinate, i32x4.add(v128.load(coordinate), i32x4.trunc_sat_f32x4_s(amount)));
}

function addFractions(octave: usize): void {
  const scale = f32x4.splat(<f32>load<u32>(octave, OCTAVE_SCALE));
  const skew = f32x4.splat(<f32>load<u32>(octave, OCTAVE_SKEW));
  for (let lane: usize = 0; lane < bytes; lane += 16) {
    const x = v128.load(lane, FRACTIONS);
    const y = is3d ? v128.load(lane, FRACTIONS + REGISTER_BYTES) : f32x4.splat(0);
    const z = v128.load(lane, FRACTIONS + REGISTER_BYTES * 2);
    const shared = f32x4.mul(f32x4.add(f32x4.add(x, y), z), skew);
    shift(LATTICE_U + lane, f32x4.add(f32x4.mul(x, scale), shared));
    shift(LATTICE_V + lane, f32x4.add(f32x4.mul(is3d ? y : z, scale), shared));
    if (is3d) shift(LATTICE_W + lane, f32x4.add(f32x4.mul(z, scale), shared));
  }
}

function computeBasis(octave: usize): f32 {
  if (basis >= CELL_DISTANCE) {
    cellular(OCTAVE, bytes, octave, basis, warped);
    return 1;
  }
  placeInLattice(octave);
  if (warped) addFractions(octave);
  if (is3d) simplex3(OCTAVE, bytes);
  else simplex2(OCTAVE, bytes);
  return is3d ? 16 : 35;
}

/** Fills OCTAVE with values from -1 to 1, once they are multiplied by what this returns. */
function computeOctave(octave: usize): f32 {
  const scale = computeBasis(octave);
  if (style === FBM) return scale;
  const doubled = f32x4.splat(scale * 2);
  for (let lane: usize = 0; lane < bytes; lane += 16) {
    v128.store(lane, f32x4.sub(f32x4.mul(f32x4.abs(v128.load(lane, OCTAVE)), doubled), f32x4.splat(1)), OCTAVE);
  }
  return style === RIDGED ? -1 : 1;
}

export function sumOctaves(instruction: usize, points: usize, tileBytes: usize): void {
  begin(instruction, points, tileBytes);
  const target = load<usize>(instruction, TARGET);
  let sum = load<usize>(instruction, OPERAND_A);
  let octave = load<usize>(instruction, NOISE_OCTAVES);
  for (let left = load<i32>(instruction, NOISE_OCTAVE_COUNT); left > 0; left--, octave += OCTAVE_WORDS * 4) {
    const scale = f32x4.splat(computeOctave(octave));
    const amplitude = v128.load32_splat(octave, OCTAVE_AMPLITUDE);
    for (let lane: usize = 0; lane < tileBytes; lane += 16) {
      const value = f32x4.mul(v128.load(lane, OCTAVE), scale);
      v128.store(target + lane, f32x4.add(v128.load(sum + lane), f32x4.mul(value, amplitude)));
    }
    sum = target;
  }
}

/**
 * Each octave stays within its slope × `radius` of its value at the middle; a cell's id stays the same while its
 * clearance lasts. Rounding keeps order, so sums hold too.
 */
export function boundOctaves(instruction: usize, points: usize, tileBytes: usize, radius: f32): void {
  begin(instruction, points, tileBytes);
  const lows = load<usize>(instruction, TARGET);
  const widening = load<usize>(instruction, OPERAND_A);
  const least = f32x4.splat(basis >= CELL_DISTANCE && style === FBM ? 0 : -1);
  for (let lane: usize = 0; lane < tileBytes; lane += 16) {
    v128.store(lows + lane, f32x4.splat(0));
    v128.store(lane, f32x4.splat(0), GREATEST);
  }
  let octave = load<usize>(instruction, NOISE_OCTAVES);
  for (let left = load<i32>(instruction, NOISE_OCTAVE_COUNT); left > 0; left--, octave += OCTAVE_WORDS * 4) {
    const amplitude = v128.load32_splat(octave, OCTAVE_AMPLITUDE);
    const slope = load<f32>(octave, OCTAVE_SLOPE);
    const change = slope * radius + load<f32>(octave, OCTAVE_JUMP);
    const worthwhile = change < WORTHWHILE_CHANGE;
    const scale = f32x4.splat(worthwhile ? computeOctave(octave) : 0);
    const ownReach = f32x4.splat(worthwhile ? change : 1);
    for (let lane: usize = 0; lane < tileBytes; lane += 16) {
      const middle = f32x4.mul(v128.load(lane, OCTAVE), scale);
      let reach = f32x4.add(ownReach, f32x4.mul(v128.load(widening + lane), f32x4.splat(slope)));
      if (worthwhile && basis === CELL_ID)
        reach = v128.and(f32x4.splat(2), f32x4.ge(reach, v128.load(lane, CLEARANCES)));
      const low = f32x4.pmax(f32x4.sub(middle, reach), least);
      const high = f32x4.pmin(f32x4.add(middle, reach), f32x4.splat(1));
      v128.store(lows + lane, f32x4.add(v128.load(lows + lane), f32x4.mul(low, amplitude)));
      v128.store(lane, f32x4.add(v128.load(lane, GREATEST), f32x4.mul(high, amplitude)), GREATEST);
    }
  }
}
