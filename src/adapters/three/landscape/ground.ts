// The terrain's textured material, with cheaper lighting below high quality.
import { cameraFar, positionView } from 'three/tsl';
import { FrontSide, type MeshStandardNodeMaterial, type Node } from 'three/webgpu';
import { createTerrainMaterial, type TerrainMaterialOptions } from '../tsl/material.js';
import type { PartContext } from './context.js';
import { markAsDarkInCaves } from './light/ambient.js';
import { RoughLightingModel } from './light/rough-lighting.js';
import { hasLogarithmicDepth, isClassic } from './renderers.js';

export function createGroundMaterial(
  { world, renderer, settings: { center, seaLevel, has }, quality, skylight }: PartContext,
  options: TerrainMaterialOptions,
  fog?: Node<'vec4'>,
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
  if (isClassic(renderer)) {
    // That renderer knows no `scene.fogNode`.
    if (fog) Object.assign(material, { outputNode: fog, fog: !has.haze });
    // Its stock materials work out a logarithmic depth in another way than node materials do.
    if (hasLogarithmicDepth(renderer))
      material.depthNode = positionView.z.oneMinus().log2().div(cameraFar.add(1).log2());
  }
  return quality === 'high'
    ? material
    : Object.assign(material, { setupLightingModel: () => new RoughLightingModel() });
}
