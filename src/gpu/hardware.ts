// Tells a real GPU from an emulated one. This file is public, so unlike device.ts it names none of WebGPU's own types.
import { checkObject } from '../base/check.js';
import type { AdapterInfo } from './types.js';

const SOFTWARE = /swiftshader|llvmpipe|lavapipe|software|\bwarp\b|basic render/i;

/**
 * Tells a real GPU from an emulated one, which is slower than karst's CPU path. It takes `adapter.info` or
 * `device.adapterInfo`.
 *
 * @example
 * ```ts
 * import { isHardwareAdapter } from 'karst/gpu';
 *
 * const adapter = await navigator.gpu?.requestAdapter();
 * const hasRealGpu = adapter ? isHardwareAdapter(adapter.info) : false;
 * ```
 */
export function isHardwareAdapter(info: AdapterInfo): boolean {
  const { isFallbackAdapter, vendor, architecture, device, description } = checkObject(info, 'info');
  // Not every browser sets `isFallbackAdapter`, so the names are read too.
  return !isFallbackAdapter && !SOFTWARE.test(`${vendor} ${architecture} ${device} ${description}`);
}
