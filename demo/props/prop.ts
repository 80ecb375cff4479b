// What a prop is, and the two built-in props.
import type { VoxelModel } from 'karst';
import { type LoadOptions, type TriangleMesh, type VoxelizeOptions, voxelize } from 'karst/voxelize';

export type OpenOptions = Pick<LoadOptions & VoxelizeOptions, 'onProgress' | 'onWarning' | 'signal'>;

export interface ModelSource {
  /** How its ghost is meshed: a model that stamps as cubes must look like cubes. */
  style: 'smooth' | 'blocky';
  /** A file of voxels has only one model to give, whatever the resolution. */
  toModel(options: VoxelizeOptions): Promise<VoxelModel>;
}

/** What one of the player's own props is made from. */
export interface PropFiles {
  /** Unique across tabs. Ids sort in the order in which the props were added. */
  id: number[];
  name: string;
  model: File;
  /** The companion files that the model has read, by the path that it gave. */
  companions: Map<string, File>;
}

/** A model that the player can choose. It is not read until then. */
export interface Prop {
  readonly name: string;
  /** A built-in prop has no files. */
  readonly files?: PropFiles;
  open(options: OpenOptions): Promise<ModelSource>;
}

export const meshSource = (mesh: TriangleMesh): ModelSource => ({
  style: 'smooth',
  toModel: (options) => voxelize(mesh, options),
});

async function loadBunny(): Promise<TriangleMesh> {
  const { positions, cells } = (await import('bunny')).default;
  return { positions: new Float32Array(positions.flat()), indices: new Uint32Array(cells.flat()) };
}

async function loadTeapot(): Promise<TriangleMesh> {
  const { TeapotGeometry } = await import('three/addons/geometries/TeapotGeometry.js');
  const { attributes, index } = new TeapotGeometry(1, 8);
  return { positions: new Float32Array(attributes.position.array), indices: new Uint32Array(index?.array ?? []) };
}

export const BUILT_IN_PROPS: readonly Prop[] = [
  { name: 'bunny', open: () => loadBunny().then(meshSource) },
  { name: 'teapot', open: () => loadTeapot().then(meshSource) },
];
