// Indices into `standardMaterials`.
export const ROCK = 0;
export const GRASS = 1;
export const SNOW = 2;
export const SOIL = 3;
export const ORE = 4;
