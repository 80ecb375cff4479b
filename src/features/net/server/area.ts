// Cuts what a client asks for down to what the server allows. Lengths are in voxels.
import { distanceBetween, type Vec3 } from '../../../base/maths/vector.js';
import type { Ring } from '../../../terrain/lod/rings.js';
import type { Cube } from '../../../volume/sample-box.js';
import { distanceTo } from '../interest.js';
import type { Area } from './ground-feed.js';

/** A ball may lie this far from the player, and this share of its radius further. A viewer's rings trail it by less. */
const STRAY = { voxels: 64, share: 0.1 };

/**
 * `widest` has the greatest radius of each ball. `position` is the player's, null while that is unknown, and undefined if
 * the client may look anywhere.
 */
export function allowedArea(
  asked: Area,
  widest: readonly number[],
  mostViewers: number,
  position: Vec3 | null | undefined,
): Area {
  if (position === null) return { ...asked, viewers: [], sectors: [] };
  const tied = (ball: Ring): Ring =>
    position && distanceBetween(ball.center, position) > STRAY.voxels + STRAY.share * ball.radius
      ? { ...ball, center: position }
      : ball;
  const viewers = asked.viewers.filter(({ length }) => length > 0).slice(0, mostViewers);
  return {
    ...asked,
    viewers: viewers.map((balls) =>
      balls.map(({ center, radius }, i) => tied({ center, radius: Math.min(radius, widest[i]) })),
    ),
    sectors: asked.sectors.filter((sector) => mayLoad(sector, widest, position)),
  };
}

export const mayLoad = (sector: Cube, widest: readonly number[], position: Vec3 | null | undefined): boolean =>
  position === undefined || (position !== null && distanceTo(position, sector) <= widest[0]);
