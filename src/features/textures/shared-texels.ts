// The texels of the generated textures, which are drawn once and serve every material.
import { spawnWorker } from '../../base/threads/platform.js';
import { advance } from '../../base/threads/steps.js';
import type { ExtensionHost } from '../../world/extension.js';
import { CLOUD_NOISE_SIDE } from './cloud-noise.js';
import { TEXTURE_JOBS, texturesService } from './service.js';
import { MAPS_BYTES } from './texels.js';
import workerScript from './textures-worker.ts?inline-worker';

export type TextureName = keyof typeof TEXTURE_JOBS;

const BYTES: Record<TextureName, number> = { maps: MAPS_BYTES, cloudNoise: CLOUD_NOISE_SIDE ** 3 };
/** Every channel averages one half. */
const NEUTRAL = 128;

const shared = new Map<TextureName, Uint8Array>();
const drawing = new Map<TextureName, Promise<void>>();

const drawNow = (name: TextureName): Uint8Array => advance(TEXTURE_JOBS[name](), Infinity).value as Uint8Array;

export const isDrawingTextures = (): boolean => drawing.size > 0;

/**
 * Makes a texture from shared texels, which are drawn on the calling thread unless that has been done or begun. While a
 * worker draws them they are neutral, and the texture is updated afterwards.
 */
export function fromTexels<Texture extends { needsUpdate: boolean }>(
  name: TextureName,
  create: (texels: Uint8Array) => Texture,
): Texture {
  const texels = shared.get(name) ?? drawNow(name);
  shared.set(name, texels);
  const texture = create(texels);
  void drawing.get(name)?.then(() => Object.assign(texture, { needsUpdate: true }));
  return texture;
}

/** Has a worker draw a texture, unless that has been done or begun. */
export function drawInBackground(host: ExtensionHost, name: TextureName): void {
  if (shared.has(name)) return;
  const texels = new Uint8Array(BYTES[name]).fill(NEUTRAL);
  const pool = host.startService({ service: texturesService, setup: null, spawn: () => spawnWorker(workerScript) });
  const fill = (drawn: Uint8Array): void => {
    texels.set(drawn);
    drawing.delete(name);
    void pool.close();
  };
  shared.set(name, texels);
  drawing.set(
    name,
    pool
      .run((handle) => handle.call(name))
      .catch(() => drawNow(name))
      .then(fill),
  );
}
