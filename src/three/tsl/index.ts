export { createTerrainMaterial, type TerrainMaterialOptions } from './material.js';
