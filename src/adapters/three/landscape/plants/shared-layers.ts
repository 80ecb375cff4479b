// The generated layers, each of which is made once and serves every landscape.
import { spawnWorker } from '../../../../base/threads/platform.js';
import type { PlantKind } from '../../../../generate/field/look.js';
import type { ExtensionHost } from '../../../../world/extension.js';
import { generatePacked, type PackedLayer, plantsService } from './packed-layer.js';

const shared = new Map<PlantKind, PackedLayer>();

/** It is generated on the calling thread, unless that has been done. */
export function layerOf(kind: PlantKind): PackedLayer {
  const layer = shared.get(kind) ?? generatePacked(kind);
  shared.set(kind, layer);
  return layer;
}

/**
 * Has a worker generate these kinds. 'karst/worker' has no three.js and so lacks this service: with a game's own
 * `createWorker`, the pool turns to the calling thread, where each kind is a task of its own.
 */
export async function generateInBackground(host: ExtensionHost, kinds: readonly PlantKind[]): Promise<void> {
  const missing = [...new Set(kinds)].filter((kind) => !shared.has(kind));
  if (missing.length === 0) return;
  const { default: script } = await import('./plants-worker.ts?inline-worker');
  const pool = host.startService({ service: plantsService, setup: null, spawn: () => spawnWorker(script) });
  const generate = async (kind: PlantKind): Promise<unknown> =>
    shared.set(kind, await pool.run((handle) => handle.call('generatePacked', kind)));
  await Promise.all(missing.map(generate)).finally(() => pool.close());
}
