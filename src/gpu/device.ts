// Getting a device, and hearing of what it refuses.
import { invalid } from '../core/check.js';

const FILTERS: readonly GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal'];

export function checkDevice(device: GPUDevice): GPUDevice {
  if (typeof device?.createComputePipelineAsync === 'function') return device;
  throw invalid('options.device', 'a GPUDevice, awaited', device);
}

export async function requestDevice(): Promise<GPUDevice | undefined> {
  try {
    const adapter = await globalThis.navigator?.gpu?.requestAdapter({ powerPreference: 'high-performance' });
    return await adapter?.requestDevice();
  } catch {
    return undefined;
  }
}

/** In bytes. */
export const largestBuffer = ({ limits }: GPUDevice): number =>
  Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);

/**
 * Runs `commands`, and rejects if the device refuses any that it issued before its first `await`. WebGPU would
 * otherwise skip them and leave stale results. The scopes close at once, so they catch nothing of a renderer's.
 */
export async function checked<Result>(device: GPUDevice, commands: () => Promise<Result>): Promise<Result> {
  for (const filter of FILTERS) device.pushErrorScope(filter);
  const result = (async () => commands())();
  const scopes = Promise.all(FILTERS.map(() => device.popErrorScope()));
  await Promise.allSettled([result, scopes]);
  const refusal = (await scopes).find((error) => error !== null);
  if (refusal) throw new Error(refusal.message);
  return result;
}
