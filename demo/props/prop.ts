import type { VoxelModel } from 'karst';
import { type LoadOptions, type TriangleMesh, type VoxelizeOptions, voxelize } from 'karst/voxelize';

export type OpenOptions = Pick<LoadOptions & VoxelizeOptions, 'onProgress' | 'onWarning' | 'signal'>;

export interface ModelSource {
  /** How its ghost is meshed: a model that stamps as cubes must look like cubes. */
  style: 'smooth' | 'blocky';
  /** A file of voxels has only one model to give, whatever the resolution. */
  toModel(options: VoxelizeOptions): Promise<VoxelModel>;
}

/** A model that the player can choose. It is not read until then. */
export interface Prop {
  readonly name: string;
  open(options: OpenOptions): Promise<ModelSource>;
}

export const meshSource = (mesh: TriangleMesh): ModelSource => ({
  style: 'smooth',
  toModel: (options) => voxelize(mesh, options),
});
