// One octave of simplex noise on a tile of points, four at a time. It agrees with the simplex-noise package.
// Its loops test at their ends, since only then does V8 build their constants once.
import {
  OCTAVE_OFFSET_U,
  OCTAVE_OFFSET_V,
  OCTAVE_OFFSET_W,
  OCTAVE_SCALE,
  OCTAVE_SKEW,
  PERMUTATION,
  REGISTER_BYTES,
} from '../layout';
import { addTerm, FRACTIONS } from './tile';

/** Skewed lattice coordinates in wrapping 8.24 fixed point. The top byte is the cell. */
const LATTICE_U = memory.data(REGISTER_BYTES, 16);
const LATTICE_V = memory.data(REGISTER_BYTES, 16);
const LATTICE_W = memory.data(REGISTER_BYTES, 16);
const CELL_BYTE = 3;
/**
 * Gradients are fetched this many bytes ahead of their use, so that the scalar work runs beside the SIMD work. Those past
 * a tile's end come from arbitrary cells, and are never used.
 */
const AHEAD = 64;

/**
 * For each square of the lattice, the gradients of its corners (0,0), (1,0), (0,1) and (1,1), from the top byte down.
 * A component is two bits which, at the top of a float, read as 2, -2 or 0. In 3D, each layer shifts the rows.
 */
const SQUARES = memory.data(256 * 256 * 4, 16);
const LAYER_SHIFTS = memory.data(257 * 4, 16);
const NEAR_SQUARES = memory.data(REGISTER_BYTES + AHEAD, 16);
const FAR_SQUARES = memory.data(REGISTER_BYTES + AHEAD, 16);
/** The way from a cell's first corner to each point. */
const FIRST_X = memory.data(REGISTER_BYTES, 16);
const FIRST_Y = memory.data(REGISTER_BYTES, 16);
const FIRST_Z = memory.data(REGISTER_BYTES, 16);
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
    let square = (gradientByte(0, j) << 16) | gradientByte(0, j + 1);
    for (let i = 0; i < 256; i++) {
      square = ((square << 8) & 0xff00ff00) | (gradientByte(i + 1, j) << 16) | gradientByte(i + 1, j + 1);
      store<u32>((j << 10) | (i << 2), square, SQUARES);
    }
  }
  for (let k = 0; k <= 256; k++) store<i32>(k << 2, permuted(k) << 10, LAYER_SHIFTS);
}

/** WebAssembly has no gather, so the gradients are fetched point by point. */
function fetchCell(is3d: bool, lane: usize): void {
  const square =
    ((<i32>load<u8>(lane, LATTICE_V + CELL_BYTE)) << 10) | ((<i32>load<u8>(lane, LATTICE_U + CELL_BYTE)) << 2);
  if (is3d) {
    const layer = (<i32>load<u8>(lane, LATTICE_W + CELL_BYTE)) << 2;
    store<u32>(lane, load<u32>((square + load<i32>(layer, LAYER_SHIFTS)) & 0x3ffff, SQUARES), NEAR_SQUARES);
    store<u32>(lane, load<u32>((square + load<i32>(layer, LAYER_SHIFTS + 4)) & 0x3ffff, SQUARES), FAR_SQUARES);
  } else store<u32>(lane, load<u32>(square, SQUARES), NEAR_SQUARES);
}

function fetchFour(is3d: bool, lane: usize): void {
  inline.always(fetchCell(is3d, lane));
  inline.always(fetchCell(is3d, lane + 4));
  inline.always(fetchCell(is3d, lane + 8));
  inline.always(fetchCell(is3d, lane + 12));
}

function shifted(coordinate: v128, fraction: v128, scale: v128, shared: v128): v128 {
  return i32x4.add(coordinate, i32x4.trunc_sat_f32x4_s(f32x4.add(f32x4.mul(fraction, scale), shared)));
}

/**
 * A lattice coordinate is scale × its own axis + skew × the sum of the axes + offset. The points' whole voxels are at
 * `xs`, with `axisBytes` from one axis to the next. If `warped`, FRACTIONS has the rest.
 */
function placeInLattice(is3d: bool, octave: usize, xs: usize, axisBytes: usize, warped: bool, bytes: usize): void {
  const scale = v128.load32_splat(octave, OCTAVE_SCALE);
  const skew = v128.load32_splat(octave, OCTAVE_SKEW);
  const floatScale = f32x4.splat(<f32>load<u32>(octave, OCTAVE_SCALE));
  const floatSkew = f32x4.splat(<f32>load<u32>(octave, OCTAVE_SKEW));
  const offsetU = v128.load32_splat(octave, OCTAVE_OFFSET_U);
  const offsetV = v128.load32_splat(octave, OCTAVE_OFFSET_V);
  const offsetW = v128.load32_splat(octave, OCTAVE_OFFSET_W);
  // In 2D, v follows z.
  const vs = xs + (is3d ? axisBytes : 2 * axisBytes);
  const zs = xs + 2 * axisBytes;
  let lane: usize = 0;
  do {
    const x = v128.load(xs + lane);
    const y = v128.load(vs + lane);
    const z = is3d ? v128.load(zs + lane) : y;
    const shared = i32x4.mul(is3d ? i32x4.add(i32x4.add(x, y), z) : i32x4.add(x, y), skew);
    let u = i32x4.add(i32x4.add(i32x4.mul(x, scale), offsetU), shared);
    let v = i32x4.add(i32x4.add(i32x4.mul(y, scale), offsetV), shared);
    let w = i32x4.add(i32x4.add(i32x4.mul(z, scale), offsetW), shared);
    if (warped) {
      const pastX = v128.load(lane, FRACTIONS);
      const pastZ = v128.load(lane, FRACTIONS + REGISTER_BYTES * 2);
      const pastY = is3d ? v128.load(lane, FRACTIONS + REGISTER_BYTES) : pastZ;
      const past = f32x4.mul(f32x4.add(is3d ? f32x4.add(pastX, pastY) : pastX, pastZ), floatSkew);
      u = inline.always(shifted(u, pastX, floatScale, past));
      v = inline.always(shifted(v, pastY, floatScale, past));
      w = inline.always(shifted(w, pastZ, floatScale, past));
    }
    v128.store(lane, u, LATTICE_U);
    v128.store(lane, v, LATTICE_V);
    if (is3d) v128.store(lane, w, LATTICE_W);
    u = inline.always(fraction(u));
    v = inline.always(fraction(v));
    w = inline.always(fraction(w));
    const unskew = f32x4.mul(
      is3d ? f32x4.add(f32x4.add(u, v), w) : f32x4.add(u, v),
      f32x4.splat(is3d ? SIXTH : UNSKEW_2D),
    );
    v128.store(lane, f32x4.sub(u, unskew), FIRST_X);
    v128.store(lane, f32x4.sub(v, unskew), FIRST_Y);
    v128.store(lane, is3d ? f32x4.ge(u, v) : f32x4.gt(u, v), X_OVER_Y);
    if (is3d) {
      v128.store(lane, f32x4.sub(w, unskew), FIRST_Z);
      v128.store(lane, f32x4.ge(v, w), Y_OVER_Z);
      v128.store(lane, f32x4.ge(u, w), X_OVER_Z);
    }
    lane += 16;
  } while (lane < bytes);
  for (lane = 0; lane < min(bytes, AHEAD); lane += 4) inline.always(fetchCell(is3d, lane));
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

/** One where the mask is set. */
function step(mask: v128): v128 {
  return v128.and(mask, f32x4.splat(1));
}

/** Adds a term for the noise, divided by 35, to the register `sum`, into `target`. */
export function simplex2(
  target: usize,
  sum: usize,
  octave: usize,
  xs: usize,
  axisBytes: usize,
  warped: bool,
  bytes: usize,
): void {
  inline.always(placeInLattice(false, octave, xs, axisBytes, warped, bytes));
  let lane: usize = 0;
  do {
    const square = v128.load(lane, NEAR_SQUARES);
    const x = v128.load(lane, FIRST_X);
    const y = v128.load(lane, FIRST_Y);
    const xFirst = v128.load(lane, X_OVER_Y);
    const middle = v128.bitselect(i32x4.shl(square, 8), i32x4.shl(square, 16), xFirst);
    const middleX = f32x4.sub(f32x4.add(x, f32x4.splat(UNSKEW_2D)), step(xFirst));
    const middleY = f32x4.sub(f32x4.add(y, f32x4.splat(UNSKEW_2D)), v128.andnot(f32x4.splat(1), xFirst));
    const last = f32x4.splat(2 * UNSKEW_2D - 1);
    let value = inline.always(corner2(square, x, y));
    value = f32x4.add(value, inline.always(corner2(middle, middleX, middleY)));
    value = f32x4.add(value, inline.always(corner2(i32x4.shl(square, 24), f32x4.add(x, last), f32x4.add(y, last))));
    inline.always(addTerm(target + lane, sum + lane, value));
    inline.always(fetchFour(false, lane + AHEAD));
    lane += 16;
  } while (lane < bytes);
}

/** As `simplex2`, for the noise divided by 16. */
export function simplex3(
  target: usize,
  sum: usize,
  octave: usize,
  xs: usize,
  axisBytes: usize,
  warped: bool,
  bytes: usize,
): void {
  inline.always(placeInLattice(true, octave, xs, axisBytes, warped, bytes));
  let lane: usize = 0;
  do {
    const near = v128.load(lane, NEAR_SQUARES);
    const far = v128.load(lane, FAR_SQUARES);
    const x = v128.load(lane, FIRST_X);
    const y = v128.load(lane, FIRST_Y);
    const z = v128.load(lane, FIRST_Z);
    const xOverY = v128.load(lane, X_OVER_Y);
    const yOverZ = v128.load(lane, Y_OVER_Z);
    const xOverZ = v128.load(lane, X_OVER_Z);
    let value = inline.always(corner3(near, x, y, z));

    // The second corner is one step along the largest coordinate.
    const xMost = v128.and(xOverY, xOverZ);
    const yMost = v128.andnot(yOverZ, xOverY);
    const notZMost = v128.or(xMost, yMost);
    const inLayer = v128.or(v128.and(i32x4.shl(near, 8), xMost), v128.and(i32x4.shl(near, 16), yMost));
    const ahead = f32x4.splat(SIXTH);
    value = f32x4.add(
      value,
      inline.always(
        corner3(
          v128.or(inLayer, v128.andnot(far, notZMost)),
          f32x4.sub(f32x4.add(x, ahead), step(xMost)),
          f32x4.sub(f32x4.add(y, ahead), step(yMost)),
          f32x4.sub(f32x4.add(z, ahead), v128.andnot(f32x4.splat(1), notZMost)),
        ),
      ),
    );

    // The third is one step along every coordinate but the smallest.
    const zLeast = v128.and(yOverZ, xOverZ);
    const yLeast = v128.andnot(xOverY, yOverZ);
    const notXLeast = v128.or(zLeast, yLeast);
    const inNextLayer = v128.or(v128.andnot(i32x4.shl(far, 16), notXLeast), v128.and(i32x4.shl(far, 8), yLeast));
    const behind = f32x4.splat(2 * SIXTH - 1);
    value = f32x4.add(
      value,
      inline.always(
        corner3(
          v128.or(inNextLayer, v128.and(i32x4.shl(near, 24), zLeast)),
          f32x4.add(f32x4.add(x, behind), v128.andnot(f32x4.splat(1), notXLeast)),
          f32x4.add(f32x4.add(y, behind), step(yLeast)),
          f32x4.add(f32x4.add(z, behind), step(zLeast)),
        ),
      ),
    );

    const half = f32x4.splat(0.5);
    value = f32x4.add(
      value,
      inline.always(corner3(i32x4.shl(far, 24), f32x4.sub(x, half), f32x4.sub(y, half), f32x4.sub(z, half))),
    );
    inline.always(addTerm(target + lane, sum + lane, value));
    inline.always(fetchFour(true, lane + AHEAD));
    lane += 16;
  } while (lane < bytes);
}
