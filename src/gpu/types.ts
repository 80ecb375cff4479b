import type { Backend } from '../core/backend.js';

export interface GpuBackendOptions {
  /** Such as the renderer's. It stays yours: `dispose` leaves it alive. Default: one from `navigator.gpu`. */
  device?: GPUDevice;
}

/** A pass of the CPU voxelizer that a job on the GPU may need as well. */
export type CpuPass = 'repair' | 'fill' | 'color';

/** Where a call of `voxelize` was worked on. */
export type VoxelizingRoute = { on: 'gpu'; cpuPasses: CpuPass[] } | { on: 'cpu'; reason: string };

export interface GpuBackend extends Backend {
  /** Of the last call that was given this backend and was not cancelled. Null before the first. */
  readonly lastVoxelizing: VoxelizingRoute | null;
}
