// The entry point `karst/react/landscape`.
export { Landscape, type LandscapeProps } from './landscape.js';
