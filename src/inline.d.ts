// The types of the imports that scripts/inline-plugin.ts builds.

declare module '*?inline-wasm' {
  /** The deflated module, in base64. */
  const deflated: string;
  export default deflated;
}

declare module '*?inline-worker' {
  const script: string;
  export default script;
}

declare module 'virtual:draco-decoder' {
  export const wasmBase64: string;
  export function createDecoderModule(
    settings: { wasmBinary: Uint8Array; printErr(message: string): void },
    heapLimit: () => number,
  ): Promise<import('draco3dgltf').DecoderModule>;
}
