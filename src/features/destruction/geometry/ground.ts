// Looks at the world from the calling thread, to choose what a worker or the GPU must be sent.
import type { Vec3 } from '../../../base/maths/vector.js';
import type { Kernel } from '../../../kernels/kernel.js';
import { type Block, UNTOUCHED } from '../../../volume/block.js';
import { isBranch, type Octree, OctreeReader, rewrite } from '../../../volume/octree.js';
import { overlaps, type SampleBox } from '../../../volume/sample-box.js';

/** The stored blocks that touch one of the boxes, or the `part` of each. */
export function excerptOf(root: Octree, boxes: readonly SampleBox[], part = (block: Block): Block => block): Octree {
  return rewrite(root, (node, x, y, z, side) => {
    if (node === null || !boxes.some((box) => overlaps(box, x, y, z, side))) return null;
    return isBranch(node) ? undefined : part(node);
  });
}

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
