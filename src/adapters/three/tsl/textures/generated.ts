// The generated maps as three.js textures.
import { DataArrayTexture, DataTexture, LinearFilter, LinearMipmapLinearFilter, RepeatWrapping } from 'three';
import { BEDS_LENGTH } from '../../../../features/textures/generators.js';
import { SIDE } from '../../../../features/textures/patterns.js';
import { fromTexels } from '../../../../features/textures/shared-texels.js';
import { drawBeds, MAP_COUNT } from '../../../../features/textures/texels.js';

export function repeating<T extends DataTexture | DataArrayTexture>(texture: T, anisotropy: number): T {
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = anisotropy;
  texture.needsUpdate = true;
  return texture;
}

/** An array texture with one layer for each generator, because a shader may bind only sixteen textures. */
export function createMaps(anisotropy: number): DataArrayTexture {
  return fromTexels('maps', (texels) => repeating(new DataArrayTexture(texels, SIDE, SIDE, MAP_COUNT), anisotropy));
}

export const createBeds = (): DataTexture => repeating(new DataTexture(drawBeds(), BEDS_LENGTH, 1), 1);
