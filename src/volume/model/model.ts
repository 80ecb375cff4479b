// The types of a voxel model: a prop from the voxelizer, or a piece cut from the ground.
import type { Box } from '../../base/maths/box.js';
import type { Vec3 } from '../../base/maths/vector.js';
import type { Octree } from '../octree.js';

/** A solid as sparse density, in the units and axes of its source. Survives structuredClone. Never change one. */
export interface VoxelModel {
  /** A hash of the content. */
  readonly id: string;
  readonly bounds: Box;
  readonly voxelSize: number;
  readonly volume: number;
}

/** What a model holds besides its public face: a volume with no field, so untouched samples are air. */
export interface ModelData extends VoxelModel {
  /** Sample (i, j, k) lies at origin + voxelSize × (i, j, k). */
  readonly origin: Vec3;
  readonly blocks: Octree;
  /** True if the solid is made of cubes, one around each solid sample, rather than of a surface between the samples. */
  readonly cubic?: boolean;
}
