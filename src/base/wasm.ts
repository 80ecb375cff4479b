// Compiles the WebAssembly that the build inlines as text.
import { inflateSync } from 'fflate';
import { fromBase64 } from './bytes.js';
import { KarstError, messageOf } from './error.js';

/** `deflated` is an `?inline-wasm` import. */
export async function compileInlined(deflated: string): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(inflateSync(fromBase64(deflated)));
  } catch (cause) {
    const remedy = "A page's content security policy must allow 'wasm-unsafe-eval'.";
    throw new KarstError('unsupported', `WebAssembly SIMD is not available: ${messageOf(cause)}. ${remedy}`, { cause });
  }
}
