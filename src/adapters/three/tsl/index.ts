// The entry point karst/three/tsl.
export { createTerrainMaterial, type TerrainMaterialOptions } from './material.js';
export { Skylight } from './skylight.js';
export type { TerrainMaps } from './textures/supplied.js';
