import { addScaled, cross, dot, scale, type Vec3, vec3 } from '../../base/maths/vector.js';

const ROUNDING = 1e-9;

/** What is left of a vector once its part along the unit vector `normal` is taken away. */
export const flatten = (vector: Vec3, normal: Vec3): Vec3 => addScaled(vector, normal, -dot(vector, normal));

/** The motion nearest to `wish` that enters none of the planes: along one, along the crease of two, or none at all. */
export function slide(wish: Vec3, normals: readonly Vec3[]): Vec3 {
  const slack = -ROUNDING * Math.sqrt(dot(wish, wish));
  let best = vec3(0, 0, 0);
  // Every candidate is a projection of the wish, so the longest is the nearest.
  const consider = (motion: Vec3): void => {
    if (dot(motion, motion) > dot(best, best) && normals.every((normal) => dot(motion, normal) >= slack)) best = motion;
  };

  consider(wish);
  for (let i = 0; i < normals.length; i++) {
    consider(flatten(wish, normals[i]));
    for (let j = 0; j < i; j++) {
      const crease = cross(normals[i], normals[j]);
      const squared = dot(crease, crease);
      if (squared > ROUNDING * ROUNDING) consider(scale(crease, dot(wish, crease) / squared));
    }
  }
  return best;
}
