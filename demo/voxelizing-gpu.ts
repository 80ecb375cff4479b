import type { Backend } from 'karst';

const SOFTWARE = /swiftshader|llvmpipe|lavapipe|software|\bwarp\b|basic render/i;

/** Not every browser sets `isFallbackAdapter`, so the names are read too. */
export function isHardware({ isFallbackAdapter, vendor, architecture, description }: GPUAdapterInfo): boolean {
  return !isFallbackAdapter && !SOFTWARE.test(`${vendor} ${architecture} ${description}`);
}

/** Null unless there is a real GPU: one that is emulated is slower than karst's CPU path. */
export async function createVoxelizingBackend(): Promise<Backend | null> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter?.info || !isHardware(adapter.info)) return null;
  const { createGpuBackend } = await import('karst/gpu');
  return createGpuBackend({ device: await adapter.requestDevice() });
}
