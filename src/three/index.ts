export { toTriangleMesh } from './to-mesh.js';
export { TerrainView, type TerrainViewOptions } from './view.js';
