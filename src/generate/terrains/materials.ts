import type { Material } from '../field/terrain.js';

// Indices into `standardMaterials`.
export const ROCK = 0;
export const GRASS = 1;
export const SNOW = 2;
export const SOIL = 3;
export const ORE = 4;
/** In the terrains that have sand, it comes straight after those. */
export const SAND = 5;

export const sand = (color: number): Material => ({ name: 'sand', color, hardness: 0.5 });
