// The entry point karst/landscape.
export { plantsOf } from '../../../features/scatter/plant-sets.js';
export { Landscape } from './landscape.js';
export type { LandscapeOptions } from './options.js';
