import type { Backend } from '../base/backend.js';

/**
 * WebGPU's `GPUDevice` where your types declare it, as TypeScript 6 and `@webgpu/types` do. Elsewhere it is any object,
 * so that karst's types need neither.
 */
export type GpuDevice = typeof globalThis extends { GPUDevice: { prototype: infer Device } } ? Device : object;

/** What karst reads of WebGPU's `GPUAdapterInfo`. */
export interface AdapterInfo {
  readonly isFallbackAdapter?: boolean;
  readonly vendor: string;
  readonly architecture: string;
  readonly device: string;
  readonly description: string;
}

export interface GpuBackendOptions {
  /** Such as the renderer's. It stays yours: `dispose` leaves it alive. Default: one on a hardware adapter. */
  device?: GpuDevice;
}

/** A pass of the CPU voxelizer that a job on the GPU may need as well. */
export type CpuPass = 'repair' | 'fill' | 'color';

/** Where a call of `voxelize` was worked on. */
export type VoxelizingRoute = { on: 'gpu'; cpuPasses: CpuPass[] } | { on: 'cpu'; reason: string };

export interface GpuBackend extends Backend {
  /** Of the last call that was given this backend and was not cancelled. Null before the first. */
  readonly lastVoxelizing: VoxelizingRoute | null;
}
