export { isHardwareAdapter } from './adapter.js';
export { createGpuBackend } from './backend.js';
export type { GpuBackend, GpuBackendOptions } from './types.js';
