// At LOD 0 neighbouring vertices share most of their samples, so each is computed once, into a grid.

import { evaluateDensity, exactCount } from '../field/field';
import { evaluateBox, finishRecall, recallRow, remembering } from '../field/memo';
import { ARRAY_BYTES, LOWS } from '../layout';
import { POINTS, POINTS_Y, POINTS_Z, setPoint, Y_OFFSET, Z_OFFSET } from '../shared';
import { CELLS, SIGNS } from './cells';
import { axisOf, EDGES, originOn, vertexCount } from './mesh';
import { openWindow } from './window';

/** A chunk's samples and one more all round. Rows run along y, padded to whole vectors. */
const SIDE = CELLS + 3;
const ROW = 20;
export const GRID = memory.data(SIDE * SIDE * ROW * 4 + 16, 16);
/** Bytes from a sample to the next along x, y and z; then x and y again, so that an axis can count on. */
export const GRID_STRIDES = memory.data<i32>([ROW * 4, 4, SIDE * ROW * 4, ROW * 4, 4]);

/** Rows of bits, with a spare row all round: the samples at the end of a crossed edge. */
const MARK_SIDE = SIDE + 2;
const ENDS = memory.data(MARK_SIDE * MARK_SIDE * 4, 16);
/** Rows of bits: the samples whose values are in the grid already. */
const FILLED = memory.data(SIDE * SIDE * 4, 16);
const PLACES = memory.data(ARRAY_BYTES, 16);

/** The byte offset in GRID of an edge's start. */
export function gridOffset(edge: i32): i32 {
  const i = load<i32>(edge << 4, EDGES) - originOn(0) + 1;
  const j = load<i32>(edge << 4, EDGES + Y_OFFSET) - originOn(1) + 1;
  const k = load<i32>(edge << 4, EDGES + Z_OFFSET) - originOn(2) + 1;
  return ((k * SIDE + i) * ROW + j) << 2;
}

/** Lays the window out as the grid of the chunk at (x, y, z). */
export function openGridWindow(x: i32, y: i32, z: i32): void {
  openWindow(x - 1, y - 1, z - 1, SIDE, ROW, SIDE);
}

function markEnds(): void {
  memory.fill(ENDS, 0, MARK_SIDE * MARK_SIDE * 4);
  for (let edge = 0; edge < vertexCount; edge++) {
    const i = load<i32>(edge << 4, EDGES) - originOn(0) + 2;
    const bit = 2 << (load<i32>(edge << 4, EDGES + Y_OFFSET) - originOn(1));
    const k = load<i32>(edge << 4, EDGES + Z_OFFSET) - originOn(2) + 2;
    const axis = axisOf(edge);
    const start = (k * MARK_SIDE + i) << 2;
    const end = start + i32(axis === 0) * 4 + i32(axis === 2) * MARK_SIDE * 4;
    store<i32>(start, load<i32>(start, ENDS) | bit, ENDS);
    store<i32>(end, load<i32>(end, ENDS) | (bit << i32(axis === 1)), ENDS);
  }
}

/** The samples nearest the surface needed every octave for their signs. The grid starts at (x, y, z). */
function keepExactSamples(x: i32, y: i32, z: i32): void {
  memory.fill(FILLED, 0, SIDE * SIDE * 4);
  for (let at = 0, end = exactCount << 2; at < end; at += 4) {
    const row = (load<i32>(at, POINTS_Z) - z) * SIDE + load<i32>(at, POINTS) - x;
    const j = load<i32>(at, POINTS_Y) - y;
    // Only `evaluateDensity` is sure of the sign of a zero.
    if (load<f32>(at, LOWS) === 0) continue;
    store<f32>((row * ROW + j) << 2, load<f32>(at, LOWS), GRID);
    store<i32>(row << 2, load<i32>(row << 2, FILLED) | (1 << j), FILLED);
  }
}

/** Computes the ends of the listed edges, and their neighbours. No field may have run since the signs were found. */
export function sampleNearEdges(): void {
  markEnds();
  const x = originOn(0) - 1;
  const y = originOn(1) - 1;
  const z = originOn(2) - 1;
  if (!remembering) keepExactSamples(x, y, z);
  let count = 0;
  for (let k = 0; k < SIDE; k++) {
    for (let i = 0; i < SIDE; i++) {
      const row = ENDS + (((k + 1) * MARK_SIDE + i + 1) << 2);
      const own = load<i32>(row);
      const beside = load<i32>(row - 4) | load<i32>(row + 4);
      const across = load<i32>(row - MARK_SIDE * 4) | load<i32>(row + MARK_SIDE * 4);
      const wanted = own | (own << 1) | (own >> 1) | beside | across;
      const place = ((k * SIDE + i) * ROW) << 2;
      if (remembering) recallRow(GRID + place, x + i, y, z + k, SIDE, wanted);
      else {
        for (let left = wanted & ~load<i32>((k * SIDE + i) << 2, FILLED); left; left &= left - 1) {
          store<i32>(count << 2, place + (ctz(left) << 2), PLACES);
          setPoint(count++, x + i, y + ctz(left), z + k);
        }
      }
    }
  }
  if (remembering) finishRecall();
  else evaluateDensity(count);
  for (let i = 0; i < count << 2; i += 4) store<f32>(load<i32>(i, PLACES), load<f32>(i, LOWS), GRID);
}

/** Computes the whole grid of the chunk at (x, y, z). */
export function fillGrid(x: i32, y: i32, z: i32): void {
  evaluateBox(x - 1, y - 1, z - 1, SIDE, ROW, SIDE);
  memory.copy(GRID, LOWS, SIDE * SIDE * ROW * 4);
}

/** Fills SIGNS from a whole grid. */
export function signsFromGrid(): void {
  const zero = f32x4.splat(0);
  for (let k = 0; k <= CELLS; k++) {
    for (let i = 0; i <= CELLS; i++) {
      const row = GRID + ((((k + 1) * SIDE + i + 1) * ROW + 1) << 2);
      const low = i16x8.narrow_i32x4_s(f32x4.lt(v128.load(row), zero), f32x4.lt(v128.load(row, 16), zero));
      const high = i16x8.narrow_i32x4_s(f32x4.lt(v128.load(row, 32), zero), f32x4.lt(v128.load(row, 48), zero));
      const signs = i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)) | (i32(load<f32>(row, 64) < 0) << 16);
      store<u64>((k * (CELLS + 1) + i) << 3, signs, SIGNS);
    }
  }
}
