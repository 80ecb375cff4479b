// Chooses the parts of a crater that fly, on the calling thread. Lengths are in the world's voxels.

import { randomSequence } from '../../../../base/maths/random.js';
import { addScaled, divide, length, subtract, type Vec3, vec3 } from '../../../../base/maths/vector.js';
import type { Kernel } from '../../../../kernels/kernel.js';
import { BAND } from '../../../../volume/block.js';
import { excerptOf } from '../../../../volume/excerpt.js';
import type { Octree } from '../../../../volume/octree.js';
import { boxAround } from '../../../../volume/sample-box.js';
import { CORE_SHARE } from '../crater.js';
import type { Blast, Excavation, FragmentLimits } from '../piece-data.js';
import { solidsAt } from '../solids.js';

/** A crater up to this radius is fractured whole. From a larger one, only some boulders fly. */
const MAX_WHOLE_RADIUS = 24;
const MAX_BOULDERS = 64;
const MAX_BOULDER_RADIUS = 10;
const TRIES_PER_BOULDER = 48;

export interface EjectaBall {
  readonly center: Vec3;
  readonly radius: number;
}

/** What a worker needs to make the ejecta. */
export interface EjectaPlan extends FragmentLimits {
  readonly crater: EjectaBall;
  readonly strength: number;
  /** Balls that do not overlap, and that each hold one fragment. Null to fracture all of the crater. */
  readonly boulders: readonly EjectaBall[] | null;
  readonly before: Octree;
  readonly after: Octree;
  /** The pieces that the crater has detached. `corner` is the world's sample at a piece's origin. */
  readonly detached: readonly { readonly blocks: Octree; readonly corner: Vec3 }[];
}

export const randomInCube = (random: () => number): Vec3 => vec3(2 * random() - 1, 2 * random() - 1, 2 * random() - 1);

function bouldersIn(
  kernel: Kernel,
  { before, after }: Excavation,
  crater: EjectaBall,
  { seed, maxCount }: FragmentLimits,
): EjectaBall[] {
  const random = randomSequence(seed);
  const count = Math.min(maxCount, MAX_BOULDERS);
  const largest = Math.min(crater.radius / 6, MAX_BOULDER_RADIUS);
  const points = Array.from({ length: count * TRIES_PER_BOULDER }, () => randomInCube(random))
    .filter((offset) => length(offset) > CORE_SHARE && length(offset) < 1)
    .map((offset) => addScaled(crater.center, offset, crater.radius));
  const [was, is] = [before, after].map((root) => solidsAt(kernel, root, points));
  const boulders: EjectaBall[] = [];
  for (const center of points.filter((_, i) => was[i] && !is[i])) {
    const radius = largest * (0.6 + 0.4 * random());
    const isClear = boulders.every((other) => length(subtract(other.center, center)) > other.radius + radius);
    if (isClear && boulders.push({ center, radius }) === count) break;
  }
  return boulders;
}

export function planEjecta(kernel: Kernel, excavation: Excavation, blast: Blast, limits: FragmentLimits): EjectaPlan {
  const { voxelSize } = kernel.image;
  const crater = { center: divide(blast.position, voxelSize), radius: blast.radius / voxelSize };
  const boulders = crater.radius > MAX_WHOLE_RADIUS ? bouldersIn(kernel, excavation, crater, limits) : null;
  const near = (root: Octree, corner = vec3(0, 0, 0)): Octree =>
    excerptOf(
      root,
      (boulders ?? [crater]).map(({ center, radius }) => boxAround([subtract(center, corner)], radius + BAND + 1)),
    );
  const detached = excavation.detached.map(({ model, position }) => {
    const { x, y, z } = divide(position, voxelSize);
    const corner = vec3(Math.round(x), Math.round(y), Math.round(z));
    return { blocks: near(model.blocks, corner), corner };
  });
  const [before, after] = [near(excavation.before), near(excavation.after)];
  const { seed, maxCount } = limits;
  return { seed, maxCount, crater, strength: blast.strength, boulders, before, after, detached };
}
