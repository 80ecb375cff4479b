// Both are built by scripts/inline-plugin.ts.

declare module '*?inline-wasm' {
  const base64: string;
  export default base64;
}

declare module '*?inline-worker' {
  const script: string;
  export default script;
}
