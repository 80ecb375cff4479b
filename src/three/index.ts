export { PieceView } from './pieces/piece-view.js';
export { type GeneratedLayer, type GeneratedLayerOptions, scatterLayers } from './scatter/layers.js';
export { Scatter } from './scatter/scatter.js';
export type { ScatterLayer, ScatterLevel, ScatterOptions, ScatterRules } from './scatter/types.js';
export { toTriangleMesh } from './to-mesh.js';
export { TerrainView, type TerrainViewOptions } from './view.js';
