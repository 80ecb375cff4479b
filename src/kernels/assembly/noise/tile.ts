// Where a tile's points are for a noise or a heightmap, once any warp has moved them.
import { ARRAY_BYTES, REGISTER_BYTES } from '../layout';

/** Whole voxels, and the fraction that a warp adds: three registers each. */
export const WHOLES = memory.data(REGISTER_BYTES * 3, 16);
export const FRACTIONS = memory.data(REGISTER_BYTES * 3, 16);

/**
 * How an octave's value n joins a sum: as ((n & mask) × scale - offset) × amplitude. Each is a vector, and the one
 * formula serves every style.
 */
const TERMS = memory.data(64, 16);

export function setTerms(folds: bool, scale: f32, amplitude: f32): void {
  v128.store(TERMS, i32x4.splat(folds ? 0x7fffffff : -1));
  v128.store(TERMS + 16, f32x4.splat(folds ? 2 * scale : scale));
  v128.store(TERMS + 32, f32x4.splat(f32(folds)));
  v128.store(TERMS + 48, f32x4.splat(amplitude));
}

export function addTerm(target: usize, sum: usize, value: v128): void {
  const styled = f32x4.sub(f32x4.mul(v128.and(value, v128.load(TERMS)), v128.load(TERMS + 16)), v128.load(TERMS + 32));
  v128.store(target, f32x4.add(v128.load(sum), f32x4.mul(styled, v128.load(TERMS + 48))));
}

/** `offsets` is a register of voxels. Where it is zero there is no warp, and FRACTIONS is left as it was. */
export function placeOnAxis(axis: usize, points: usize, offsets: usize, bytes: usize): void {
  const source = points + axis * ARRAY_BYTES;
  const target = axis * REGISTER_BYTES;
  if (!offsets) memory.copy(WHOLES + target, source, bytes);
  for (let lane: usize = 0; offsets && lane < bytes; lane += 16) {
    const offset = v128.load(offsets + lane);
    const whole = f32x4.floor(offset);
    v128.store(target + lane, f32x4.sub(offset, whole), FRACTIONS);
    v128.store(target + lane, i32x4.add(v128.load(source + lane), i32x4.trunc_sat_f32x4_s(whole)), WHOLES);
  }
}
