// Opens the GPU back end that voxelizes props and meshes terrain.
import type { Backend } from 'karst';

export interface Gpu {
  readonly backend: Backend;
  /** An emulated GPU is slower than karst's CPU path, so it is used only on request. */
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

/**
 * Null without WebGPU. The back end has its own device, so that losing it does not end the game: the next call opens
 * another.
 */
export function findGpu(): Promise<Gpu | null> {
  opening ??= openGpu(() => {
    opening = undefined;
  }).catch(() => null);
  return opening;
}
