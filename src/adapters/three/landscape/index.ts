// The entry point karst/landscape.
export { Landscape } from './landscape.js';
export type { LandscapeOptions } from './options.js';
