// Compiles the voxelizer's WebAssembly. Workers are sent the module, so their scripts do not import this file.
import { compileInlined } from '../../base/wasm.js';
import deflated from './assembly/index.ts?inline-wasm';
import { startKernel } from './kernel.js';

let compiled: WebAssembly.Module | undefined;

/** Readies this thread for the voxelizer's passes, and returns the module to post to a worker. */
export async function loadKernel(): Promise<WebAssembly.Module> {
  compiled ??= await compileInlined(deflated);
  startKernel(compiled);
  return compiled;
}
