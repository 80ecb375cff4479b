import type { SampleBox } from '../../volume/octree.js';
import { type Box, type Vec3, vec3 } from './vector.js';

export const cornersOf = ({ min, max }: Box): Vec3[] =>
  Array.from({ length: 8 }, (_, i) => vec3((i & 1 ? max : min).x, (i & 2 ? max : min).y, (i & 4 ? max : min).z));

/** Of points given as x, y, z, x, y, z… */
export function boundsOf(points: ArrayLike<number>): Box {
  const [low, high] = [Infinity, -Infinity].map((start) => [start, start, start]);
  for (let i = 0; i < points.length; i++) {
    low[i % 3] = Math.min(low[i % 3], points[i]);
    high[i % 3] = Math.max(high[i % 3], points[i]);
  }
  return { min: vec3(low[0], low[1], low[2]), max: vec3(high[0], high[1], high[2]) };
}

/** The points and the margin are in voxels. */
export function boxAround(points: readonly Vec3[], margin: number): SampleBox {
  const along = (['x', 'y', 'z'] as const).map((axis) => points.map((point) => point[axis]));
  const [minX, minY, minZ] = along.map((values) => Math.floor(Math.min(...values) - margin));
  const [maxX, maxY, maxZ] = along.map((values) => Math.ceil(Math.max(...values) + margin));
  return { minX, minY, minZ, maxX, maxY, maxZ };
}

export const shareSamples = (a: SampleBox, b: SampleBox): boolean =>
  a.minX <= b.maxX && a.maxX >= b.minX && a.minY <= b.maxY && a.maxY >= b.minY && a.minZ <= b.maxZ && a.maxZ >= b.minZ;
