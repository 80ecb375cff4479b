// Finds a solid's centre of mass, and its principal moments and axes of inertia.

import { NO_ROTATION, type Quat, rotate, turnAbout } from '../../../../base/maths/rotation.js';
import { dot, type Vec3, vec3 } from '../../../../base/maths/vector.js';

const BASIS = [vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)];
/** How many Jacobi rotations are made. Each round of three squares the error. */
const JACOBI_TURNS = 18;

interface Inertia {
  readonly center: Vec3;
  /** The principal moments for a mass of 1. */
  readonly moments: Vec3;
  readonly axes: Quat;
}

/** The cosine and sine of half an angle. */
function halfAngle([cosine, sine]: [number, number]): [number, number] {
  const size = Math.sqrt((cosine + 1) * (cosine + 1) + sine * sine);
  return [(cosine + 1) / size, sine / size];
}

/**
 * Diagonalises the `sums` of `MassIntegrals` by Jacobi's method. With square roots alone, every engine gives the same
 * result.
 */
export function inertiaOf(sums: Float64Array): Inertia {
  const [, x, y, z, ...means] = sums.map((sum) => sum / sums[0]);
  const [xx, yy, zz, yz, zx, xy] = [x * x, y * y, z * z, y * z, z * x, x * y].map((shift, i) => means[i] - shift);
  const tensor = [vec3(yy + zz, -xy, -zx), vec3(-xy, zz + xx, -yz), vec3(-zx, -yz, xx + yy)];
  let axes = NO_ROTATION;
  const entry = (row: number, column: number): number => {
    const along = rotate(axes, BASIS[column]);
    return dot(rotate(axes, BASIS[row]), vec3(dot(tensor[0], along), dot(tensor[1], along), dot(tensor[2], along)));
  };
  for (let turn = 0; turn < JACOBI_TURNS; turn++) {
    const [i, j] = [(turn + 1) % 3, (turn + 2) % 3];
    const [gap, skew] = [entry(i, i) - entry(j, j), 2 * entry(i, j)];
    if (Math.abs(skew) < 1e-12 * (xx + yy + zz)) continue;
    const size = Math.sqrt(gap * gap + skew * skew) * (gap < 0 ? -1 : 1);
    axes = turnAbout(axes, BASIS[turn % 3], ...halfAngle(halfAngle([gap / size, skew / size])));
  }
  return { center: vec3(x, y, z), moments: vec3(entry(0, 0), entry(1, 1), entry(2, 2)), axes };
}
