// Decoding a large image takes seconds and cannot be sliced, so it gets a worker of its own.
import { transfer, wrap } from 'comlink';
import { unlessAborted } from '../../../base/signal.js';
import { endpointOf, onWorkerFailure, spawnWorker, type WorkerLike } from '../../../base/threads/platform.js';
import type { MeshTexture } from '../../types.js';
import type { decodeImage } from './decode.js';
import script from './decode-worker.ts?inline-worker';
import type { ImageHeader } from './header.js';

/** Undefined where no worker can run, as under a strict content security policy. */
export async function decodeInWorker(
  bytes: Uint8Array,
  header: ImageHeader,
  maxSide: number,
  signal: AbortSignal | undefined,
): Promise<MeshTexture | undefined> {
  let worker: WorkerLike;
  try {
    worker = spawnWorker(script);
  } catch {
    return undefined;
  }
  try {
    const failure = new Promise<undefined>((resolve) => onWorkerFailure(worker, () => resolve(undefined)));
    // A view would take the whole model file along.
    const copy = bytes.slice();
    const decoding = wrap<typeof decodeImage>(endpointOf(worker))(transfer(copy, [copy.buffer]), header, maxSide);
    return await unlessAborted(Promise.race([decoding, failure]), signal);
  } finally {
    worker.terminate();
  }
}
