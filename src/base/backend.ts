import { invalid } from './check.js';

/** A GPU that karst may use, from `createGpuBackend` in 'karst/gpu'. */
export interface Backend {
  /** Frees its buffers, and its device unless that was yours. Its worlds, and later calls that are given it, use the CPU. */
  dispose(): void;
}

/** `Inner` is the side of it that the caller needs. */
export function checkBackend<Inner extends Backend>(
  backend: Backend | null | undefined,
  method: keyof Inner,
): Inner | null {
  if (backend === undefined || backend === null) return null;
  if (typeof (backend as Inner)[method] === 'function') return backend as Inner;
  throw invalid('backend', "what createGpuBackend() of 'karst/gpu' gives, awaited", backend);
}
