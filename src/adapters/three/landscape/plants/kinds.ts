// What each kind of plant is, unless a terrain says otherwise, and what grows on a terrain that lists no plants.
import { field } from '../../../../generate/field/field.js';
import type { Plant, PlantKind, PlantRole } from '../../../../generate/field/look.js';
import { hypot } from '../../../../generate/terrains/parts.js';
import { patches, woods } from '../../scatter/covers.js';

export interface KindTraits {
  readonly role: PlantRole;
  /** In metres: how far the wind moves a point, for each metre that it lies from the root. */
  readonly pliancy: number;
}

export const KINDS: Record<PlantKind, KindTraits> = {
  conifers: { role: 'forest', pliancy: 0.008 },
  pines: { role: 'copses', pliancy: 0.008 },
  birches: { role: 'copses', pliancy: 0.016 },
  broadleaves: { role: 'grove', pliancy: 0.012 },
  palms: { role: 'grove', pliancy: 0.02 },
  snags: { role: 'deadwood', pliancy: 0.002 },
  logs: { role: 'deadwood', pliancy: 0 },
  ferns: { role: 'undergrowth', pliancy: 0.06 },
  shrubs: { role: 'bushes', pliancy: 0.03 },
  rocks: { role: 'boulders', pliancy: 0 },
  grass: { role: 'turf', pliancy: 0.14 },
  weeds: { role: 'weeds', pliancy: 0.12 },
  flowers: { role: 'flowers', pliancy: 0.1 },
};

/** In metres. */
const GLADE_RADIUS = 45;

/** `named` gives the names of the world's materials that are drawn as any of some surfaces. */
export function guessPlants(named: (...surfaces: string[]) => string[]): Plant[] {
  const natural = named('grass', 'soil', 'sand', 'rock', 'strata');
  // A game most often starts at the origin, so that is a clearing.
  const cover = field.min(woods(), field.mul(field.sub(hypot(field.x, field.z), GLADE_RADIUS), 1 / GLADE_RADIUS));
  return [
    { kind: 'conifers', cover, density: 0.016 },
    { kind: 'broadleaves', cover, density: 0.003 },
    { kind: 'birches', cover, density: 0.002 },
    { kind: 'logs', cover },
    { kind: 'ferns', cover: field.min(cover, patches(24, 0.5, 107)) },
    { kind: 'shrubs', materials: named('sand', 'soil'), density: 0.006 },
    { kind: 'rocks', materials: natural, density: 0.002 },
    { kind: 'grass' },
    { kind: 'weeds' },
    { kind: 'flowers' },
  ];
}
