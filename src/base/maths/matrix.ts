// Affine transforms as 4 × 4 matrices.
import { axesOf, NO_ROTATION } from './rotation.js';

/** An affine transform: 16 numbers, column by column, as in glTF and three.js. */
export type Matrix = ArrayLike<number>;

export const IDENTITY: Matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** The transform that applies `inner`, then `outer`. */
export function multiply(outer: Matrix, inner: Matrix): Matrix {
  const product = new Array<number>(16).fill(0);
  for (let at = 0; at < 16; at++) {
    for (let k = 0; k < 4; k++) product[at] += outer[k * 4 + (at & 3)] * inner[(at & 12) + k];
  }
  return product;
}

/** Scales, rotates by a quaternion of any length, then translates. */
export function compose(translation: ArrayLike<number>, rotation: ArrayLike<number>, scale: ArrayLike<number>): Matrix {
  const [x, y, z, w] = Array.from(rotation);
  const axes = axesOf(x * x + y * y + z * z + w * w === 0 ? NO_ROTATION : { x, y, z, w });
  const scaled = axes.flatMap((axis, i) => [axis.x * scale[i], axis.y * scale[i], axis.z * scale[i], 0]);
  return [...scaled, translation[0], translation[1], translation[2], 1];
}

export function mirrors(m: Matrix): boolean {
  return (
    m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) + m[2] * (m[4] * m[9] - m[5] * m[8]) < 0
  );
}

/** One coordinate of the transformed point that starts at `points[at]`. */
export function transformed(m: Matrix, points: ArrayLike<number>, at: number, axis: number): number {
  return m[axis] * points[at] + m[axis + 4] * points[at + 1] + m[axis + 8] * points[at + 2] + m[axis + 12];
}
