// The public face of a GPU back end. It is here so that the core can take one without importing 'karst/gpu'.
import { invalid } from './check.js';

/** A GPU that karst may use, from `createGpuBackend` in 'karst/gpu'. */
export interface Backend {
  /**
   * Frees the back end's buffers, and its device unless you supplied that. Worlds and calls that use it fall back to
   * the CPU.
   *
   * @example
   * ```ts
   * import { createGpuBackend } from 'karst/gpu';
   *
   * const backend = await createGpuBackend();
   * backend?.dispose();
   * ```
   */
  dispose(): void;
}

/**
 * Returns the back end as `Inner`, the internal interface that the caller needs, which is recognised by its `method`.
 */
export function checkBackend<Inner extends Backend>(
  backend: Backend | null | undefined,
  method: keyof Inner,
): Inner | null {
  if (backend === undefined || backend === null) return null;
  if (typeof (backend as Inner)[method] === 'function') return backend as Inner;
  throw invalid('backend', "what createGpuBackend() of 'karst/gpu' gives, awaited", backend);
}
