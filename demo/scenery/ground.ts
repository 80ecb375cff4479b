import type { World } from 'karst';
import { createTerrainMaterial, type Skylight } from 'karst/three/tsl';
import type { MeshStandardNodeMaterial } from 'three/webgpu';
import type { Land } from './lands.js';
import { MatteLighting } from './light/matte.js';
import type { Quality } from './quality.js';

export function createGround(
  world: World,
  { center, seaLevel }: Land,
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
  return name === 'high' ? material : Object.assign(material, { setupLightingModel: () => new MatteLighting() });
}
