import type { Buffers } from '../buffers.js';
import type { CpuPasses } from './cpu-passes.js';
import type { Kernels } from './kernels.js';

/** What the passes of one job work with. */
export interface Context {
  device: GPUDevice;
  buffers: Buffers;
  kernels: Kernels;
  cpuWorker: CpuPasses;
  signal: AbortSignal | undefined;
  report(fraction: number): void;
  /** Reports progress, and throws if the job has been cancelled or the device is gone. */
  reached(fraction: number): void;
}
