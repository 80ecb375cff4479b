// The entry point `karst/gpu`.
export { createGpuBackend } from './backend.js';
export { isHardwareAdapter } from './hardware.js';
export type { GpuBackend, GpuBackendOptions } from './types.js';
