import { field } from '../field/field.js';
import { standardMaterials, type Terrain } from '../field/terrain.js';

export function canyon(): Terrain {
  const steps = field.curve(field.simplex2({ wavelength: 900, octaves: 4, gain: 0.4 }), [
    [-0.2, 0],
    [0, 25],
    [0.04, 80],
    [0.25, 100],
    [0.29, 160],
  ]);
  const materials = [...standardMaterials(), { name: 'sand', color: 0xc89b66 }, { name: 'sandstone', color: 0xa8603a }];
  return { density: field.sub(field.y, steps), material: field.select(field.sub(field.y, 8), 5, 6), materials };
}
