// Looks at the world from the calling thread, to choose what a worker or the GPU must be sent.
import type { Vec3 } from '../../../base/maths/vector.js';
import type { Kernel } from '../../../kernels/kernel.js';
import { UNTOUCHED } from '../../../volume/block.js';
import { type Octree, OctreeReader } from '../../../volume/octree.js';

/** Whether the sample nearest to each point is solid. The points are in voxels. */
export function solidsAt(kernel: Kernel, root: Octree, points: readonly Vec3[]): boolean[] {
  const samples = points.flatMap(({ x, y, z }) => [Math.round(x), Math.round(y), Math.round(z)]);
  const inField = kernel.solidsAt(samples);
  const reader = new OctreeReader(root);
  return points.map((_, i) => {
    const stored = reader.distance(samples[3 * i], samples[3 * i + 1], samples[3 * i + 2]);
    return stored === UNTOUCHED ? inField[i] !== 0 : stored < 0;
  });
}
