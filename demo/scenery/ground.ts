import type { World } from 'karst';
import { createTerrainMaterial, type Skylight } from 'karst/three/tsl';
import type { MeshStandardNodeMaterial } from 'three/webgpu';
import type { Land } from './lands.js';
import type { Quality } from './quality.js';

export function createGround(
  world: World,
  { center, seaLevel }: Land,
  quality: Quality,
  skylight: Skylight,
): MeshStandardNodeMaterial {
  return createTerrainMaterial(world, { skylight, center, seaLevel, quality: quality.name === 'low' ? 'low' : 'high' });
}
