export { loadMesh } from './load/load-mesh.js';
export type { LoadOptions, Source, TriangleMesh, VoxelizeOptions } from './types.js';
export { voxelize } from './voxelize.js';
