// What the tools and the props work on, and how they aim at it.
import type { Hit, Ray, World } from 'karst';
import type { Piece } from 'karst/rapier';
import type { Pieces } from '../destruction/pieces.js';
import type { TerrainPreset } from '../world/presets.js';
import type { History } from './history.js';

/** Metres. */
export const REACH = 200;

/** The world that is being played, which an import or the settings may replace. */
export interface ToolContext {
  readonly world: World;
  readonly preset: TerrainPreset;
  readonly history: History;
  readonly pieces: Pieces;
}

export type Target = Hit & { piece?: Piece; isRubble?: boolean };

/** The ground or the piece that a ray meets first. */
export function aimAt({ world, pieces }: ToolContext, ray: Ray, maxDistance: number): Target | null {
  const ground = world.raycast(ray, { maxDistance });
  if (ground?.distance === 0) return ground;
  return pieces.destruction?.raycast(ray, { maxDistance: ground?.distance ?? maxDistance }) ?? ground;
}
