// A world has up to 256 materials, but a triangle can carry the shares of only about twenty things. Those are coats.
import { Color, DataTexture } from 'three';
import { checkChoice, checkObject } from '../../../../base/check.js';
import { KarstError } from '../../../../base/error.js';
import { MAX_MATERIALS } from '../../../../base/limits.js';
import type { Material } from '../../../../generate/field/terrain.js';
import { type MapSet, packMaps, type TerrainMaps } from '../textures/supplied.js';

const SURFACES = ['rock', 'strata', 'ore', 'soil', 'sand', 'grass', 'snow'] as const;
export type Surface = (typeof SURFACES)[number];

const NAME_HINTS: [RegExp, Surface][] = [
  [/(sand|lime|silt|mud|clay)stone|shale|slate|chalk|strata/, 'strata'],
  [/\b(ore|gold|silver|copper|iron|coal|gems?|crystals?)\b/, 'ore'],
  [/stone|rock/, 'rock'],
  [/grass|moss|turf|meadow/, 'grass'],
  [/snow|\bice\b/, 'snow'],
  [/soil|dirt|earth|mud|clay|gravel|scree/, 'soil'],
  [/sand|dune/, 'sand'],
];
/** For the rock and soil that slopes lay bare, in a world that has no such material. */
const STAND_IN_COLORS = { rock: 0x7d7770, soil: 0x6b5138 };
/** This many materials have a coat to themselves. The rest share one for each surface. */
const OWN_COATS = 12;

export interface Coat {
  /** 'prop' is for a vertex that has a colour of its own. */
  surface: Surface | 'prop';
  /** Without one, the colour is the vertices'. */
  color?: Color;
  maps?: MapSet;
}

export interface Palette {
  /** The first is for props. */
  coats: Coat[];
  /** One texel for each material: its sRGB colour, and the index of its coat. */
  texture: DataTexture;
}

function guessSurface(name: string): Surface {
  const words = name.replace(/([a-z])([A-Z])|_/g, '$1 $2').toLowerCase();
  return NAME_HINTS.find(([hint]) => hint.test(words))?.[1] ?? 'rock';
}

function chooseSurfaces(names: string[], chosen: Record<string, Surface>): Surface[] {
  const byName = new Map(Object.entries(checkObject(chosen, 'surfaces')));
  for (const [name, surface] of byName) {
    checkChoice(name, 'A key of surfaces', names);
    checkChoice(surface, `surfaces.${name}`, SURFACES);
  }
  return names.map((name) => byName.get(name) ?? guessSurface(name));
}

function checkMaps(names: string[], maps: Record<string, TerrainMaps>): [string, TerrainMaps][] {
  const entries = Object.entries(checkObject(maps, 'maps'));
  for (const [key] of entries) checkChoice(key, 'A key of maps', [...new Set([...names, ...SURFACES])]);
  if (entries.length > OWN_COATS) {
    throw new KarstError('limit', `maps has ${entries.length} entries, past the limit of ${OWN_COATS}.`);
  }
  return entries;
}

export function createPalette(
  materials: readonly Material[],
  chosen: Record<string, Surface>,
  maps: Record<string, TerrainMaps>,
  anisotropy: number,
): Palette {
  const names = materials.map(({ name }) => name);
  const surfaces = chooseSurfaces(names, chosen);
  const sets = packMaps(checkMaps(names, maps), anisotropy);
  const coats: Coat[] = [{ surface: 'prop' }];
  const coatLike = (coat: Coat): number => {
    const found = coats.findIndex(
      ({ surface, color, maps }) =>
        surface === coat.surface && maps === coat.maps && color?.getHex() === coat.color?.getHex(),
    );
    return found < 0 ? coats.push(coat) - 1 : found;
  };

  let plainCoats = OWN_COATS - sets.size;
  const entries = materials.map(({ name, color }, index) => {
    const surface = surfaces[index];
    const set = sets.get(name) ?? sets.get(surface);
    const coat = coatLike({
      surface,
      maps: set,
      color: set?.average ?? (plainCoats-- > 0 ? new Color(color) : undefined),
    });
    return [color >> 16, color >> 8, color, coat];
  });
  for (const surface of surfaces.includes('grass') ? (['rock', 'soil'] as const) : (['rock'] as const)) {
    if (coats.some((coat) => coat.surface === surface && coat.color)) continue;
    const set = sets.get(surface);
    coats.push({ surface, maps: set, color: set?.average ?? new Color(STAND_IN_COLORS[surface]) });
  }

  const texels = new Uint8Array(MAX_MATERIALS * 4);
  for (let index = 0; index < MAX_MATERIALS; index++) texels.set(entries[index] ?? entries[0], index * 4);
  const texture = new DataTexture(texels, MAX_MATERIALS, 1);
  texture.needsUpdate = true;
  return { coats, texture };
}
