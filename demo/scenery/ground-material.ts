// The terrain's material, with cheaper lighting below high quality.
import type { World } from 'karst';
import { createTerrainMaterial, type Skylight } from 'karst/three/tsl';
import type { MeshStandardNodeMaterial } from 'three/webgpu';
import { RoughLightingModel } from './light/rough-lighting.js';
import type { TerrainPreset } from './presets.js';
import type { Quality } from './quality.js';

export function createGroundMaterial(
  world: World,
  { center, seaLevel }: TerrainPreset,
  quality: Quality,
  skylight: Skylight,
): MeshStandardNodeMaterial {
  const { name } = quality;
  const material = createTerrainMaterial(world, {
    skylight,
    center,
    seaLevel,
    quality: name === 'default' ? 'medium' : name,
  });
  return name === 'high' ? material : Object.assign(material, { setupLightingModel: () => new RoughLightingModel() });
}
