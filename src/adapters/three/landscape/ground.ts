// The terrain's textured material, with cheaper lighting below high quality.
import { FrontSide, type MeshStandardNodeMaterial } from 'three/webgpu';
import { createTerrainMaterial, type TerrainMaterialOptions } from '../tsl/material.js';
import type { PartContext } from './context.js';
import { markAsDarkInCaves } from './light/ambient.js';
import { RoughLightingModel } from './light/rough-lighting.js';

export function createGroundMaterial(
  { world, settings: { center, seaLevel }, quality, skylight }: PartContext,
  options: TerrainMaterialOptions,
): MeshStandardNodeMaterial {
  const material = createTerrainMaterial(world, {
    ...options,
    skylight,
    center,
    seaLevel,
    quality: quality === 'default' ? 'medium' : quality,
  });
  markAsDarkInCaves(material);
  material.shadowSide = FrontSide;
  return quality === 'high'
    ? material
    : Object.assign(material, { setupLightingModel: () => new RoughLightingModel() });
}
