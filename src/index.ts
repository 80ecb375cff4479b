export type { Backend } from './core/backend.js';
export { KarstError } from './core/error.js';
export type { Box, Quat, Ray, Vec3 } from './core/geometry.js';
export { decodeEdits, encodeEdits } from './edit/encoding.js';
export type { Edit, EditOptions, EditResult, RayTool, Shape } from './edit/types.js';
export { field } from './field/field.js';
export type { Field, NoiseOptions } from './field/graph.js';
export type { Material, Terrain } from './field/terrain.js';
export type { Chunk } from './mesh/chunk.js';
export { decodeModel, encodeModel } from './model/encoding.js';
export type { VoxelModel } from './model/model.js';
export type { Hit } from './query/types.js';
export { type IndexedDbStore, type IndexedDbStoreOptions, indexedDbStore } from './save/indexed-db.js';
export type { OpenStore, WorldStore } from './save/store.js';
export { terrains } from './terrains/index.js';
export type { Walker } from './walker/types.js';
export { createWorld } from './world/create.js';
export type {
  SaveOptions,
  UndoOptions,
  Viewer,
  ViewerOptions,
  World,
  WorldEvents,
  WorldOptions,
} from './world/types.js';
export { createWalker } from './world/walker.js';
