// What the tools and the props work on, and how they aim at it.
import type { Hit, Ray, World } from 'karst';
import type { Piece } from 'karst/rapier';
import type { Pieces } from '../destruction/pieces.js';
import type { Land } from '../scenery/lands.js';
import type { History } from './history.js';

/** Metres. */
export const REACH = 200;

/** The world that is being played, which an import or the settings may replace. */
export interface Worksite {
  readonly world: World;
  readonly land: Land;
  readonly history: History;
  readonly pieces: Pieces;
}

export type Target = Hit & { piece?: Piece; isRubble?: boolean };

/** The ground or the piece that a ray meets first. */
export function aimAt({ world, pieces }: Worksite, ray: Ray, maxDistance: number): Target | null {
  const ground = world.raycast(ray, { maxDistance });
  if (ground?.distance === 0) return ground;
  return pieces.destruction?.raycast(ray, { maxDistance: ground?.distance ?? maxDistance }) ?? ground;
}
