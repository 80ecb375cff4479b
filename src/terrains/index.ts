import { field } from '../field/field.js';
import { standardMaterials, type Terrain } from '../field/terrain.js';
import { alpine } from './alpine.js';
import { canyon } from './canyon.js';
import { islands } from './islands.js';
import { GRASS, ROCK, SOIL } from './materials.js';
import { planet } from './planet.js';

/** Level ground at y = 0: grass on soil on rock. */
function flat(): Terrain {
  const below = (depth: number): Terrain['density'] => field.add(field.y, depth);
  return {
    density: field.y,
    material: field.select(below(5), ROCK, field.select(below(1.5), SOIL, GRASS)),
    materials: standardMaterials(),
  };
}

export const terrains = Object.freeze({ alpine, canyon, islands, planet, flat });
