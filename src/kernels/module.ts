// Loads the kernels' WebAssembly. Workers are posted the compiled module, so their script does not import this file.
import { compileInlined } from '../base/wasm.js';
import deflated from './assembly/index.ts?inline-wasm';

let compiled: WebAssembly.Module | undefined;

/** The module is compiled once, for all worlds. */
export async function kernelModule(): Promise<WebAssembly.Module> {
  compiled ??= await compileInlined(deflated);
  return compiled;
}
