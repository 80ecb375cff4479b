import { field } from '../field/field.js';
import { standardMaterials, type Terrain } from '../field/terrain.js';

export function planet(): Terrain {
  const altitude = field.sphere({ center: { x: 0, y: 0, z: 0 }, radius: 500 });
  const height = field.simplex3({ wavelength: 400, amplitude: 30, octaves: 4, gain: 0.42 });
  const materials = [...standardMaterials(), { name: 'sand', color: 0xdcc79a }];
  return { density: field.sub(altitude, height), material: field.select(field.sub(altitude, 2), 5, 1), materials };
}
