import { inflateSync } from 'fflate';
import { fromBase64 } from '../core/base64.js';
import { KarstError, messageOf } from '../core/error.js';
import deflated from './assembly/index.ts?inline-wasm';
import { startKernel } from './kernel.js';

let compiled: WebAssembly.Module | undefined;

/** Readies this thread for the voxelizer's passes, and returns the module to post to a worker. */
export async function loadKernel(): Promise<WebAssembly.Module> {
  try {
    compiled ??= await WebAssembly.compile(inflateSync(fromBase64(deflated)));
    startKernel(compiled);
    return compiled;
  } catch (cause) {
    const remedy = "A page's content security policy must allow 'wasm-unsafe-eval'.";
    throw new KarstError('unsupported', `The voxelizer needs WebAssembly SIMD: ${messageOf(cause)}. ${remedy}`, {
      cause,
    });
  }
}
