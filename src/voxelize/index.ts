export { loadMesh } from './load/load-mesh.js';
export { loadModel } from './load-model.js';
export { meshModel } from './mesh/mesh-model.js';
export type { LoadOptions, Source, TriangleMesh, VoxelizeOptions } from './types.js';
export { voxelize } from './voxelize.js';
