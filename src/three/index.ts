export { TerrainView, type TerrainViewOptions } from './view.js';
