import type { Float, Triple } from './outlook.js';

/** The distances at which a ray enters and leaves a ball around the origin. They are equal if it misses. */
export function crossBall(from: Triple, direction: Triple, radius: number): [Float, Float] {
  const middle = from.dot(direction).negate().toVar();
  const half = middle
    .mul(middle)
    .sub(from.lengthSq())
    .add(radius ** 2)
    .max(0)
    .sqrt()
    .toVar();
  return [middle.sub(half), middle.add(half)];
}
