export { createGpuBackend } from './backend.js';
export type { CpuPass, GpuBackend, GpuBackendOptions, VoxelizingRoute } from './types.js';
