import { inflateSync } from 'fflate';
import { fromBase64 } from '../core/base64.js';
import { KarstError, messageOf } from '../core/error.js';
import deflated from './assembly/index.ts?inline-wasm';

let compiled: WebAssembly.Module | undefined;

/** Compiled once, and posted to the workers. */
export async function kernelModule(): Promise<WebAssembly.Module> {
  try {
    compiled ??= await WebAssembly.compile(inflateSync(fromBase64(deflated)));
    return compiled;
  } catch (cause) {
    const remedy = "A page's content security policy must allow 'wasm-unsafe-eval'.";
    throw new KarstError('unsupported', `WebAssembly SIMD is not available: ${messageOf(cause)}. ${remedy}`, { cause });
  }
}
