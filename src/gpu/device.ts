// Requests a WebGPU device, and reports its errors and its loss.
import { invalid } from '../base/check.js';
import { isHardwareAdapter } from './hardware.js';

const FILTERS: readonly GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal'];

export function checkDevice(device: GPUDevice): GPUDevice {
  if (typeof device?.createComputePipelineAsync === 'function') return device;
  throw invalid('options.device', 'a GPUDevice, awaited', device);
}

/** Requests a device on a hardware adapter. Resolves to undefined if there is none. */
export async function requestDevice(): Promise<GPUDevice | undefined> {
  try {
    const adapter = await globalThis.navigator?.gpu?.requestAdapter({ powerPreference: 'high-performance' });
    return adapter && isHardwareAdapter(adapter.info) ? await adapter.requestDevice() : undefined;
  } catch {
    return undefined;
  }
}

interface LossWatch {
  isLost: boolean;
  readonly listeners: Set<() => void>;
}

const lossWatches = new WeakMap<GPUDevice, LossWatch>();

/** A function of its own, so that the callback on `device.lost` shares no scope with a listener. */
function watchForLoss(device: GPUDevice): LossWatch {
  const watch: LossWatch = { isLost: false, listeners: new Set() };
  lossWatches.set(device, watch);
  void device.lost.then(() => announceLoss(watch));
  return watch;
}

function announceLoss(watch: LossWatch): void {
  watch.isLost = true;
  for (const listener of watch.listeners) {
    watch.listeners.delete(listener);
    listener();
  }
}

/**
 * Calls `listener` once, and later, if the device is lost. Returns a function that removes it. A callback on
 * `device.lost` cannot be removed, so a shared device would keep its owner in memory.
 */
export function onDeviceLost(device: GPUDevice, listener: () => void): () => void {
  const watch = lossWatches.get(device) ?? watchForLoss(device);
  watch.listeners.add(listener);
  if (watch.isLost) queueMicrotask(() => announceLoss(watch));
  return () => watch.listeners.delete(listener);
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
