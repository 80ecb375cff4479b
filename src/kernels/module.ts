import { compileInlined } from '../base/wasm.js';
import deflated from './assembly/index.ts?inline-wasm';

let compiled: WebAssembly.Module | undefined;

/** Compiled once, and posted to the workers. */
export async function kernelModule(): Promise<WebAssembly.Module> {
  compiled ??= await compileInlined(deflated);
  return compiled;
}
