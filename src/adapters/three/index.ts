// The entry point karst/three.
export { PieceView } from './pieces/piece-view.js';
export type { GeneratedLayer } from './scatter/generated-layer.js';
export { scatterLayers } from './scatter/layers.js';
export { Scatter } from './scatter/scatter.js';
export type { ScatterLayer, ScatterRules } from './scatter/types.js';
export { toTriangleMesh } from './to-mesh.js';
export { TerrainView, type TerrainViewOptions } from './view.js';
