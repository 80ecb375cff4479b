// Rebuilds true distances from the samples beside the surface, by Zhao's fast sweeping, which is exact for a plane.
import type { SampleGrid } from './grid.js';

/** In voxels: the distance of a sample with no surface in the grid. */
const FAR = 4096;

/** The distance of a sample whose nearest neighbours on the three axes have these. */
function solveEikonal(x: number, y: number, z: number): number {
  const a = Math.min(x, y, z);
  const c = Math.max(x, y, z);
  const b = x + y + z - a - c;
  if (a + 1 <= b) return a + 1;
  const fromTwo = (a + b + Math.sqrt(2 - (a - b) * (a - b))) / 2;
  if (fromTwo <= c) return fromTwo;
  const spread = (a - b) * (a - b) + (b - c) * (b - c) + (a - c) * (a - c);
  return (a + b + c + Math.sqrt(Math.max(3 - spread, 0))) / 3;
}

function sweep({ sizes, strides }: SampleGrid, distances: Float32Array, fixed: Uint8Array, octant: number): void {
  const [sizeX, sizeY, sizeZ] = sizes;
  const nearer = (at: number, stride: number, index: number, size: number): number =>
    Math.min(index > 0 ? distances[at - stride] : FAR, index < size - 1 ? distances[at + stride] : FAR);
  for (let k = 0; k < sizeZ; k++) {
    const z = octant & 4 ? sizeZ - 1 - k : k;
    for (let j = 0; j < sizeY; j++) {
      const y = octant & 2 ? sizeY - 1 - j : j;
      for (let i = 0; i < sizeX; i++) {
        const x = octant & 1 ? sizeX - 1 - i : i;
        const at = x + y * strides[1] + z * strides[2];
        if (fixed[at]) continue;
        const reached = solveEikonal(
          nearer(at, 1, x, sizeX),
          nearer(at, strides[1], y, sizeY),
          nearer(at, strides[2], z, sizeZ),
        );
        if (reached < distances[at]) distances[at] = reached;
      }
    }
  }
}

/**
 * Returns signed distances in voxels. Samples beside the surface keep their values, so the surface stays where it is.
 */
export function redistance(grid: SampleGrid, ground: Float32Array, working: () => void): Float32Array {
  const fixed = new Uint8Array(grid.count);
  for (let axis = 0; axis < 3; axis++) {
    grid.forEachLine(axis, (start, stride, size) => {
      for (let at = start, i = 1; i < size; i++, at += stride) {
        if (ground[at] < 0 !== ground[at + stride] < 0) fixed[at] = fixed[at + stride] = 1;
      }
    });
  }
  const distances = ground.map((value, at) => (fixed[at] ? Math.abs(value) : FAR));
  for (let octant = 0; octant < 8; octant++) {
    sweep(grid, distances, fixed, octant);
    working();
  }
  for (let at = 0; at < grid.count; at++) if (ground[at] < 0) distances[at] = -distances[at];
  return distances;
}
