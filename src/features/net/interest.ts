// Which ground a viewer needs, and how finely. Lengths are in voxels.
import { MAX_VIEW_DISTANCE } from '../../base/limits.js';
import { type Vec3, vec3 } from '../../base/maths/vector.js';
import { type Ring, type Rings, ringsFor, type View } from '../../terrain/lod/rings.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import type { Cube } from '../../volume/sample-box.js';
import { SUMMARY_SIDES } from '../../volume/summary.js';

/**
 * What one viewer needs. In the first ball that is whole regions. In each later one it is the summary of the next of
 * SUMMARY_SIDES.
 */
export type Interest = readonly Ring[];

/** The most sectors that a client may hold beyond those of its viewers. */
export const MAX_LOADED_SECTORS = 512;

/** The coarsest LOD that reads more than the smallest summary has. Each larger summary serves two LODs more. */
const LAST_FINE_LOD = 3;

const rounded = ({ x, y, z }: Vec3): Vec3 => vec3(Math.round(x), Math.round(y), Math.round(z));

export function interestOf(rings: Rings): Interest {
  const balls: Ring[] = [];
  const top = rings.length - 1;
  for (let lod = -1; lod < top; ) {
    lod = balls.length === SUMMARY_SIDES.length ? top : Math.min(LAST_FINE_LOD + 2 * balls.length, top);
    const { center, radius } = rings[lod];
    // A chunk reads the faces of its neighbours. Within a small ring, finer chunks bring their neighbours with them.
    const side = BLOCK_SIDE << (lod + 1);
    const reach = lod < top ? Math.max(radius, 1.75 * side) + side : radius + side / 2;
    balls.push({ center: rounded(center), radius: Math.ceil(reach) + 1 });
  }
  return balls;
}

/** How far a server lets a viewer see, and how far in full detail. */
export type ViewLimits = Pick<View, 'viewDistance' | 'detailDistance'>;

export const inVoxels = ({ viewDistance, detailDistance }: ViewLimits, voxelSize: number): ViewLimits => ({
  viewDistance: viewDistance / voxelSize,
  detailDistance: detailDistance / voxelSize,
});

/** The rings of the same viewer, had it kept within the limits. */
export function narrowed(rings: Rings, { viewDistance, detailDistance }: ViewLimits): Rings {
  const kept: Ring[] = [];
  for (let lod = 0, reach = 0; lod < rings.length && reach < viewDistance; lod++) {
    const [ring, slack] = [rings[lod], (BLOCK_SIDE << lod) / 2];
    reach = Math.min(ring.radius - slack, Math.max(detailDistance, BLOCK_SIDE / 2) * 2 ** lod, viewDistance);
    kept.push(reach + slack < ring.radius ? { ...ring, radius: reach + slack } : ring);
  }
  return kept;
}

/** The greatest radius that each ball of an interest may have. */
export function widestRadii({ viewDistance, detailDistance }: ViewLimits): number[] {
  const balls = interestOf(ringsFor({ position: vec3(0, 0, 0), viewDistance: MAX_VIEW_DISTANCE, detailDistance }));
  // The coarsest chunks reach past the view.
  const most = 2 * viewDistance + 4 * BLOCK_SIDE;
  return Array.from({ length: SUMMARY_SIDES.length + 1 }, (_, i) => Math.min(balls[i]?.radius ?? most, most));
}

/** From a point to the nearest point of a cube. */
export function distanceTo({ x, y, z }: Vec3, cube: Cube): number {
  const gap = (at: number, low: number): number => Math.max(low - at, at - low - cube[3], 0) ** 2;
  return Math.sqrt(gap(x, cube[0]) + gap(y, cube[1]) + gap(z, cube[2]));
}

export const reaches = ({ center, radius }: Ring, cube: Cube): boolean => distanceTo(center, cube) <= radius;

/** The first ball of any viewer that reaches the cube, or Infinity if none does. */
export function levelOf(viewers: readonly Interest[], cube: Cube): number {
  let level = Infinity;
  for (const balls of viewers) {
    for (let i = 0; i < balls.length && i < level; i++) if (reaches(balls[i], cube)) level = i;
  }
  return level;
}
