// Loads the kernels' WebAssembly. Workers are posted the compiled module, so their script does not import this file.
import { copying, isLarge } from '../base/threads/copying.js';
import { runInSlices } from '../base/threads/steps.js';
import { compileInlined } from '../base/wasm.js';
import deflated from './assembly/index.ts?inline-wasm';
import { Kernel, type TerrainImage } from './kernel.js';

let compiled: WebAssembly.Module | undefined;

/** The module is compiled once, for all worlds. */
export async function kernelModule(): Promise<WebAssembly.Module> {
  compiled ??= await compileInlined(deflated);
  return compiled;
}

/**
 * A kernel for the image, made without holding up this thread. The image is left with compiled modules in place of their
 * code, so that workers share the machine code.
 */
export async function loadKernel(image: TerrainImage): Promise<Kernel> {
  const module = await kernelModule();
  for (const { modules = [] } of image.segments) {
    for (const [i, code] of modules.entries()) modules[i] = await WebAssembly.compile(code as BufferSource);
  }
  // The segments with no code are heightmaps, which lie below the programs, and the small header.
  const later = image.segments.filter(({ bytes, modules }) => !modules && isLarge(bytes));
  const kernel = new Kernel(
    module,
    image,
    image.segments.filter((segment) => !later.includes(segment)),
  );
  for (const { address, bytes } of later)
    await runInSlices(copying(new Uint8Array(kernel.exports.memory.buffer, address), bytes));
  return kernel;
}
