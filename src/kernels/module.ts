// Loads the kernels' WebAssembly. Workers are posted the compiled module, so their script does not import this file.
import { compileInlined } from '../base/wasm.js';
import deflated from './assembly/index.ts?inline-wasm';
import type { TerrainImage } from './kernel.js';

let compiled: WebAssembly.Module | undefined;

/** The module is compiled once, for all worlds. */
export async function kernelModule(): Promise<WebAssembly.Module> {
  compiled ??= await compileInlined(deflated);
  return compiled;
}

/** Compiles an image's loops off this thread. Workers are then posted the compiled modules, and share their machine code. */
export async function compileLoops({ segments }: TerrainImage): Promise<void> {
  for (const { modules = [] } of segments) {
    for (const [i, code] of modules.entries()) modules[i] = await WebAssembly.compile(code as BufferSource);
  }
}
