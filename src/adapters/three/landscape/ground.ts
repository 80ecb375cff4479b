// The terrain's textured material, with cheaper lighting below high quality.
import { FrontSide, type MeshStandardNodeMaterial, type Node } from 'three/webgpu';
import { type TerrainMaterialOptions, terrainMaterialFor } from '../tsl/material.js';
import type { PartContext } from './context.js';
import { markAsDarkInCaves } from './light/ambient.js';
import { RoughLightingModel } from './light/rough-lighting.js';
import { withTraits } from './material-traits.js';
import { isClassic } from './renderers.js';

export function createGroundMaterial(
  { world, firstMaterials, renderer, settings: { center, seaLevel, has }, quality, skylight }: PartContext,
  options: TerrainMaterialOptions,
  fog?: Node<'vec4'>,
): MeshStandardNodeMaterial {
  const material = terrainMaterialFor(
    world,
    {
      ...options,
      skylight,
      center,
      seaLevel,
      quality: quality === 'default' ? 'medium' : quality,
    },
    firstMaterials,
  );
  markAsDarkInCaves(withTraits(material, { hasSmallTriangles: true }));
  material.shadowSide = FrontSide;
  // The classic renderer knows no `scene.fogNode`.
  if (isClassic(renderer) && fog) Object.assign(material, { outputNode: fog, fog: !has.haze });
  return quality === 'high'
    ? material
    : Object.assign(material, { setupLightingModel: () => new RoughLightingModel() });
}
