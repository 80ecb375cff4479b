import { field } from '../field/field.js';
import { standardMaterials, type Terrain } from '../field/terrain.js';

export function islands(): Terrain {
  const height = field.simplex2({ wavelength: 700, amplitude: 45, octaves: 5, gain: 0.42 });
  const materials = [...standardMaterials(), { name: 'sand', color: 0xdcc79a }];
  return { density: field.sub(field.y, height), material: field.select(field.sub(field.y, 3), 5, 1), materials };
}
