// The textures that take long to draw, as jobs for a worker.
import type { Service } from '../../base/threads/service.js';
import { drawCloudNoise } from './cloud-noise.js';
import { drawMaps } from './texels.js';

export const TEXTURE_JOBS = { maps: drawMaps, cloudNoise: drawCloudNoise };

export const texturesService: Service<null, typeof TEXTURE_JOBS> = { name: 'textures', create: () => TEXTURE_JOBS };
