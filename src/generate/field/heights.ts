// A heightmap's samples: checked, and copied once however many nodes use them.
import { checkInteger, checkPositive, invalid } from '../../base/check.js';
import { KarstError } from '../../base/error.js';
import { MAX_HEIGHT, MAX_HEIGHTMAP_SIDE } from '../../base/limits.js';

export interface HeightmapOptions {
  /** The heights in metres, x fastest: `heights[i + width * j]` lies at x = i × spacing, z = j × spacing. */
  heights: Float32Array;
  /** Samples along x. */
  width: number;
  /** Samples along z. */
  depth: number;
  /** Metres from a sample to the next. */
  spacing: number;
}

const NAME = "field.heightmap's";
/** The last checked copy of each array. A copy maps to itself, so it is never copied again. */
const copies = new WeakMap<Float32Array, Float32Array>();

function checkSide(value: number, name: string): number {
  if (Number.isInteger(value) && value > MAX_HEIGHTMAP_SIDE) {
    throw new KarstError('limit', `${NAME} ${name} is ${value}, past the limit of ${MAX_HEIGHTMAP_SIDE} samples.`);
  }
  return checkInteger(value, `${NAME} ${name}`, 1, MAX_HEIGHTMAP_SIDE);
}

function areEqual(a: Float32Array, b: Float32Array): boolean {
  if (a === b) return true;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

function checkedCopy(heights: Float32Array, width: number): Float32Array {
  const known = copies.get(heights);
  if (known && areEqual(known, heights)) return known;
  const copy = new Float32Array(heights);
  for (let i = 0; i < copy.length; i++) {
    if (Math.abs(copy[i]) <= MAX_HEIGHT) continue;
    const name = `${NAME} heights[${i}] (column ${i % width}, row ${Math.floor(i / width)})`;
    if (!Number.isFinite(copy[i])) throw invalid(name, 'a finite number', copy[i]);
    throw new KarstError('limit', `${name} is ${copy[i]} m, past the limit of ±${MAX_HEIGHT} m.`);
  }
  copies.set(heights, copy).set(copy, copy);
  return copy;
}

export function readHeightmap(options: HeightmapOptions): HeightmapOptions {
  const { heights } = options;
  const width = checkSide(options.width, 'width');
  const depth = checkSide(options.depth, 'depth');
  const spacing = checkPositive(options.spacing, `${NAME} spacing`);
  // Unlike instanceof, the tag recognises an array from another frame.
  if (!ArrayBuffer.isView(heights) || heights[Symbol.toStringTag] !== 'Float32Array') {
    throw invalid(`${NAME} heights`, 'a Float32Array', heights);
  }
  if (heights.length !== width * depth) {
    throw invalid(`${NAME} heights.length`, `width × depth, which is ${width * depth}`, heights.length);
  }
  return { heights: checkedCopy(heights, width), width, depth, spacing };
}
