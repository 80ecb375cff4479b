// The balls within which a viewer wants each LOD. Lengths are in voxels.

import { MAX_LOD } from '../../base/limits.js';
import { length, subtract, type Vec3 } from '../../base/maths/vector.js';
import { BLOCK_SIDE } from '../../volume/block.js';

export interface View {
  readonly position: Vec3;
  readonly viewDistance: number;
  readonly detailDistance: number;
}

export interface Ring {
  readonly center: Vec3;
  readonly radius: number;
}

/** By LOD, the ball within which nothing is coarser. The last is all that the viewer sees. */
export type Rings = readonly Ring[];

/**
 * A ring stays where it was until the viewer has strayed half a chunk of its LOD, and is that much wider to make up for
 * it. So pacing about remeshes nothing. Returns `before` itself if no ring changed.
 */
export function ringsFor({ position, viewDistance, detailDistance }: View, before: Rings = []): Rings {
  const rings: Ring[] = [];
  for (let lod = 0, reach = 0; reach < viewDistance; lod++) {
    const wanted = Math.max(detailDistance, BLOCK_SIDE / 2) * (1 << lod);
    reach = lod === MAX_LOD ? viewDistance : Math.min(wanted, viewDistance);
    const slack = (BLOCK_SIDE << lod) / 2;
    const ring = before[lod];
    const stays = ring?.radius === reach + slack && length(subtract(position, ring.center)) <= slack;
    rings.push(stays ? ring : { center: position, radius: reach + slack });
  }
  return rings.length === before.length && rings.every((ring, lod) => ring === before[lod]) ? before : rings;
}
