import { checkObject } from '../base/check.js';
import type { AdapterInfo } from './types.js';

const SOFTWARE = /swiftshader|llvmpipe|lavapipe|software|\bwarp\b|basic render/i;

/** False for an emulated GPU, which is slower than karst's CPU path. It takes `adapter.info` or `device.adapterInfo`. */
export function isHardwareAdapter(info: AdapterInfo): boolean {
  const { isFallbackAdapter, vendor, architecture, device, description } = checkObject(info, 'info');
  // Not every browser sets `isFallbackAdapter`, so the names are read too.
  return !isFallbackAdapter && !SOFTWARE.test(`${vendor} ${architecture} ${device} ${description}`);
}
