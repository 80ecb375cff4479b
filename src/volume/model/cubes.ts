// A model that is made of cubes keeps its flat faces and sharp edges at any scale.
import type { OctreeReader } from '../octree.js';
import { orAir } from './samples.js';

const gap = (from: number, cube: number): number => Math.max(Math.abs(from - cube) - 0.5, 0);

/** In voxels: exact within one of the surface, and from there on `interpolated`, the estimate from the samples. */
export function distanceToCubes(reader: OctreeReader, u: number, v: number, w: number, interpolated: number): number {
  const [x, y, z] = [Math.round(u), Math.round(v), Math.round(w)];
  const solid = orAir(reader.distance(x, y, z)) < 0;
  let nearest = 1;
  for (let k = z - 1; k <= z + 1; k++) {
    for (let j = y - 1; j <= y + 1; j++) {
      const aside = gap(w, k) * gap(w, k) + gap(v, j) * gap(v, j);
      for (let i = x - 1; i <= x + 1; i++) {
        const squared = aside + gap(u, i) * gap(u, i);
        if (squared < nearest && orAir(reader.distance(i, j, k)) < 0 !== solid) nearest = squared;
      }
    }
  }
  const distance = nearest < 1 ? Math.sqrt(nearest) : Math.max(Math.abs(interpolated), 1);
  return solid ? -distance : distance;
}
