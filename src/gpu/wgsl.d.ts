// Lets TypeScript import a WGSL file as text.

declare module '*.wgsl?raw' {
  const source: string;
  export default source;
}
