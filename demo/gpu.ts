import type { Backend } from 'karst';

export interface Gpu {
  readonly backend: Backend;
  /** One that is emulated is slower than karst's CPU path, so it is used only on request. */
  readonly isHardware: boolean;
}

async function openGpu(onLoss: () => void): Promise<Gpu | null> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) return null;
  const { createGpuBackend, isHardwareAdapter } = await import('karst/gpu');
  const device = await adapter.requestDevice();
  void device.lost.then(onLoss);
  const backend = await createGpuBackend({ device });
  return backend && { backend, isHardware: Boolean(adapter.info) && isHardwareAdapter(adapter.info) };
}

let opening: Promise<Gpu | null> | undefined;

/** On a device of its own, so that losing it does not end the game: the next call opens another. Null without WebGPU. */
export function findGpu(): Promise<Gpu | null> {
  opening ??= openGpu(() => {
    opening = undefined;
  }).catch(() => null);
  return opening;
}
