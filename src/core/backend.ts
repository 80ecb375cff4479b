/** A GPU that karst may use, from `createGpuBackend` in 'karst/gpu'. */
export interface Backend {
  /** Frees its buffers, and its device unless that was yours. Later calls that are given it use the CPU. */
  dispose(): void;
}
