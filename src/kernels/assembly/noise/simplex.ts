// One octave of simplex noise on a tile of points, four at a time. It agrees with the simplex-noise package.
// WebAssembly has no gather, so a scalar loop fetches the gradients, and a SIMD loop does the arithmetic.
import { PERMUTATION, REGISTER_BYTES } from '../layout';

/** Skewed lattice coordinates in wrapping 8.24 fixed point. The top byte is the cell. */
export const LATTICE_U = memory.data(REGISTER_BYTES, 16);
export const LATTICE_V = memory.data(REGISTER_BYTES, 16);
export const LATTICE_W = memory.data(REGISTER_BYTES, 16);
const CELL_BYTE = 3;

/**
 * For each square of the lattice, the gradients of its corners (0,0), (1,0), (0,1) and (1,1), from the top byte down.
 * A component is two bits which, at the top of a float, read as 2, -2 or 0. In 3D, each layer shifts the rows.
 */
const SQUARES = memory.data(256 * 256 * 4, 16);
const LAYER_SHIFTS = memory.data(257 * 4, 16);
const NEAR_SQUARES = memory.data(REGISTER_BYTES, 16);
const FAR_SQUARES = memory.data(REGISTER_BYTES, 16);
/** Masks that rank a point's coordinates within its cell, which tells the simplex that holds it. */
const X_OVER_Y = memory.data(REGISTER_BYTES, 16);
const Y_OVER_Z = memory.data(REGISTER_BYTES, 16);
const X_OVER_Z = memory.data(REGISTER_BYTES, 16);

const SIXTH = <f32>(1.0 / 6.0);
const UNSKEW_2D = <f32>0.21132486540518713;
const UNIT = <f32>(1.0 / 16777216.0);

function permuted(index: i32): i32 {
  return load<u8>(index & 255, PERMUTATION);
}

/** The twelve gradients point at a cube's edges: four in the xy plane, four in xz, four in yz. */
function gradientByte(i: i32, j: i32): u32 {
  const gradient = permuted(i + permuted(j)) % 12;
  const first = gradient & 1 ? 3 : 1;
  const second = gradient & 2 ? 3 : 1;
  return (first << (gradient < 8 ? 6 : 4)) | (second << (gradient < 4 ? 4 : 2));
}

export function buildGradients(): void {
  for (let j = 0; j < 256; j++) {
    for (let i = 0; i < 256; i++) {
      const low = (gradientByte(i, j) << 8) | gradientByte(i + 1, j);
      const high = (gradientByte(i, j + 1) << 8) | gradientByte(i + 1, j + 1);
      store<u32>((j << 10) | (i << 2), (low << 16) | high, SQUARES);
    }
  }
  for (let k = 0; k <= 256; k++) store<i32>(k << 2, permuted(k) << 10, LAYER_SHIFTS);
}

function squareAddress(lane: usize): i32 {
  return ((<i32>load<u8>(lane, LATTICE_V + CELL_BYTE)) << 10) | ((<i32>load<u8>(lane, LATTICE_U + CELL_BYTE)) << 2);
}

function fetchCube(lane: usize): void {
  const square = squareAddress(lane);
  const layer = (<i32>load<u8>(lane, LATTICE_W + CELL_BYTE)) << 2;
  store<u32>(lane, load<u32>((square + load<i32>(layer, LAYER_SHIFTS)) & 0x3ffff, SQUARES), NEAR_SQUARES);
  store<u32>(lane, load<u32>((square + load<i32>(layer, LAYER_SHIFTS + 4)) & 0x3ffff, SQUARES), FAR_SQUARES);
}

function fraction(fixed: v128): v128 {
  return f32x4.mul(f32x4.convert_i32x4_s(v128.and(fixed, i32x4.splat(0xffffff))), f32x4.splat(UNIT));
}

function along(gradient: v128, offset: v128): v128 {
  return f32x4.mul(v128.and(gradient, i32x4.splat(0xc0000000)), offset);
}

function falloff(reach: f32, squaredDistance: v128): v128 {
  const t = f32x4.pmax(f32x4.sub(f32x4.splat(reach), squaredDistance), f32x4.splat(0));
  const squared = f32x4.mul(t, t);
  return f32x4.mul(squared, squared);
}

function corner2(gradient: v128, x: v128, y: v128): v128 {
  const slope = f32x4.add(along(gradient, x), along(i32x4.shl(gradient, 2), y));
  return f32x4.mul(inline.always(falloff(0.5, f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y)))), slope);
}

function corner3(gradient: v128, x: v128, y: v128, z: v128): v128 {
  const flat = f32x4.add(along(gradient, x), along(i32x4.shl(gradient, 2), y));
  const slope = f32x4.add(flat, along(i32x4.shl(gradient, 4), z));
  const squaredDistance = f32x4.add(f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y)), f32x4.mul(z, z));
  return f32x4.mul(inline.always(falloff(0.6, squaredDistance)), slope);
}

/** Adds -1 where the mask is set. */
function stepped(offset: v128, mask: v128): v128 {
  return f32x4.add(offset, f32x4.convert_i32x4_s(mask));
}

/** Writes the noise divided by 35. */
export function simplex2(target: usize, bytes: usize): void {
  for (let lane: usize = 0; lane < bytes; lane += 4) {
    store<u32>(lane, load<u32>(inline.always(squareAddress(lane)), SQUARES), NEAR_SQUARES);
  }
  for (let lane: usize = 0; lane < bytes; lane += 16) {
    const u = inline.always(fraction(v128.load(lane, LATTICE_U)));
    const v = inline.always(fraction(v128.load(lane, LATTICE_V)));
    const unskew = f32x4.mul(f32x4.add(u, v), f32x4.splat(UNSKEW_2D));
    const x = f32x4.sub(u, unskew);
    const y = f32x4.sub(v, unskew);
    const square = v128.load(lane, NEAR_SQUARES);
    const xFirst = f32x4.gt(u, v);
    const middle = v128.bitselect(i32x4.shl(square, 8), i32x4.shl(square, 16), xFirst);
    const middleX = stepped(f32x4.add(x, f32x4.splat(UNSKEW_2D)), xFirst);
    const middleY = stepped(f32x4.add(y, f32x4.splat(UNSKEW_2D)), f32x4.le(u, v));
    const last = f32x4.splat(2 * UNSKEW_2D - 1);
    let sum = inline.always(corner2(square, x, y));
    sum = f32x4.add(sum, inline.always(corner2(middle, middleX, middleY)));
    sum = f32x4.add(sum, inline.always(corner2(i32x4.shl(square, 24), f32x4.add(x, last), f32x4.add(y, last))));
    v128.store(target + lane, sum);
  }
}

/** The first corner, and what the others need. */
function addFirstCorner(target: usize, bytes: usize): void {
  for (let lane: usize = 0; lane < bytes; lane += 16) {
    const u = inline.always(fraction(v128.load(lane, LATTICE_U)));
    const v = inline.always(fraction(v128.load(lane, LATTICE_V)));
    const w = inline.always(fraction(v128.load(lane, LATTICE_W)));
    v128.store(lane, f32x4.ge(u, v), X_OVER_Y);
    v128.store(lane, f32x4.ge(v, w), Y_OVER_Z);
    v128.store(lane, f32x4.ge(u, w), X_OVER_Z);
    const unskew = f32x4.mul(f32x4.add(f32x4.add(u, v), w), f32x4.splat(SIXTH));
    const x = f32x4.sub(u, unskew);
    const y = f32x4.sub(v, unskew);
    const z = f32x4.sub(w, unskew);
    v128.store(lane, x, LATTICE_U);
    v128.store(lane, y, LATTICE_V);
    v128.store(lane, z, LATTICE_W);
    v128.store(target + lane, inline.always(corner3(v128.load(lane, NEAR_SQUARES), x, y, z)));
  }
}

function addCorner(sum: usize, gradient: v128, x: v128, y: v128, z: v128): void {
  v128.store(sum, f32x4.add(v128.load(sum), inline.always(corner3(gradient, x, y, z))));
}

/** The second corner is one step along the largest coordinate. */
function addSecondCorner(target: usize, bytes: usize): void {
  for (let lane: usize = 0; lane < bytes; lane += 16) {
    const xOverY = v128.load(lane, X_OVER_Y);
    const xMost = v128.and(xOverY, v128.load(lane, X_OVER_Z));
    const yMost = v128.andnot(v128.load(lane, Y_OVER_Z), xOverY);
    const zMost = v128.not(v128.or(xMost, yMost));
    const near = v128.load(lane, NEAR_SQUARES);
    const inLayer = v128.or(v128.and(i32x4.shl(near, 8), xMost), v128.and(i32x4.shl(near, 16), yMost));
    const gradient = v128.or(inLayer, v128.and(v128.load(lane, FAR_SQUARES), zMost));
    const ahead = f32x4.splat(SIXTH);
    const x = stepped(f32x4.add(v128.load(lane, LATTICE_U), ahead), xMost);
    const y = stepped(f32x4.add(v128.load(lane, LATTICE_V), ahead), yMost);
    const z = stepped(f32x4.add(v128.load(lane, LATTICE_W), ahead), zMost);
    inline.always(addCorner(target + lane, gradient, x, y, z));
  }
}

/** The third corner is one step along every coordinate but the smallest. */
function addThirdCorner(target: usize, bytes: usize): void {
  for (let lane: usize = 0; lane < bytes; lane += 16) {
    const yOverZ = v128.load(lane, Y_OVER_Z);
    const zLeast = v128.and(yOverZ, v128.load(lane, X_OVER_Z));
    const yLeast = v128.andnot(v128.load(lane, X_OVER_Y), yOverZ);
    const xLeast = v128.not(v128.or(zLeast, yLeast));
    const far = v128.load(lane, FAR_SQUARES);
    const inNextLayer = v128.or(v128.and(i32x4.shl(far, 16), xLeast), v128.and(i32x4.shl(far, 8), yLeast));
    const gradient = v128.or(inNextLayer, v128.and(i32x4.shl(v128.load(lane, NEAR_SQUARES), 24), zLeast));
    const behind = f32x4.splat(2 * SIXTH - 1);
    const x = f32x4.sub(f32x4.add(v128.load(lane, LATTICE_U), behind), f32x4.convert_i32x4_s(xLeast));
    const y = f32x4.sub(f32x4.add(v128.load(lane, LATTICE_V), behind), f32x4.convert_i32x4_s(yLeast));
    const z = f32x4.sub(f32x4.add(v128.load(lane, LATTICE_W), behind), f32x4.convert_i32x4_s(zLeast));
    inline.always(addCorner(target + lane, gradient, x, y, z));
  }
}

function addLastCorner(target: usize, bytes: usize): void {
  for (let lane: usize = 0; lane < bytes; lane += 16) {
    const half = f32x4.splat(0.5);
    const x = f32x4.sub(v128.load(lane, LATTICE_U), half);
    const y = f32x4.sub(v128.load(lane, LATTICE_V), half);
    const z = f32x4.sub(v128.load(lane, LATTICE_W), half);
    inline.always(addCorner(target + lane, i32x4.shl(v128.load(lane, FAR_SQUARES), 24), x, y, z));
  }
}

/** Writes the noise divided by 16. Each corner has a loop, since one loop for all runs out of registers. */
export function simplex3(target: usize, bytes: usize): void {
  for (let lane: usize = 0; lane < bytes; lane += 8) {
    inline.always(fetchCube(lane));
    inline.always(fetchCube(lane + 4));
  }
  addFirstCorner(target, bytes);
  addSecondCorner(target, bytes);
  addThirdCorner(target, bytes);
  addLastCorner(target, bytes);
}
