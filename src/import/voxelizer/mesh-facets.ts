import type { VoxelizeJob } from './job.js';
import { type Lattice, MESH_START } from './lattice.js';
import { Facets } from './triangles.js';

/** Every triangle of the mesh, in its order and in voxels, buried or not. */
export function meshFacets({ positions, indices }: VoxelizeJob, { min, voxelSize }: Lattice, swelling: number): Facets {
  const facets = new Facets(indices.length / 3);
  const { corners } = facets;
  for (let i = 0; i < indices.length; i++) {
    for (let axis = 0; axis < 3; axis++) {
      corners[i * 3 + axis] = MESH_START + (positions[indices[i] * 3 + axis] - min[axis]) / voxelSize;
    }
  }
  facets.count = facets.swellings.fill(swelling).length;
  return facets;
}
