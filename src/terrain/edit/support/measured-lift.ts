import type { Kernel } from '../../../kernels/kernel.js';
import type { Octree } from '../../../volume/octree.js';
import type { SampleBox } from '../../../volume/sample-box.js';
import type { MeasuredPiece } from '../balance.js';
import { measureYields } from '../yields.js';
import { lift } from './lift.js';
import type { Part } from './parts.js';

/** Takes parts out of the world, and measures what the ground loses with each. */
export function liftMeasured(
  kernel: Kernel,
  before: Octree,
  parts: readonly Part[],
  visited: (changed: SampleBox | null) => void,
): { root: Octree; detached: MeasuredPiece[] } {
  let root = before;
  const detached = parts.map((part) => {
    const changed: SampleBox[] = [];
    const lifted = lift(kernel, root, [part], (box) => {
      if (box) changed.push(box);
      visited(box);
    });
    const { removed: volumes, added } = measureYields(kernel, [root, lifted.root], changed, () => visited(null));
    // The little that a crease seems to gain counts against the piece.
    for (const [material, volume] of Object.entries(added)) volumes[+material] = (volumes[+material] ?? 0) - volume;
    root = lifted.root;
    return { ...lifted.detached[0], volumes };
  });
  return { root, detached };
}
