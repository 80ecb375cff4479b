// What a world and karst/gpu know of each other.
import type { Backend } from '../../base/backend.js';
import type { KarstError } from '../../base/error.js';
import type { CheckedTerrain } from '../../generate/field/terrain.js';
import type { Kernel } from '../../kernels/kernel.js';
import type { Chunk } from '../chunk.js';
import type { DispatcherOptions } from './dispatcher.js';

/** Meshes all of a world's chunks, in place of its workers. */
export interface Accelerator {
  readonly isClosed: boolean;
  dispatch(streamRate: number): void;
  close(): void;
}

export interface AcceleratorHost<Mesh> extends Omit<DispatcherOptions<Mesh>, 'pool' | 'holds'> {
  readonly kernel: Kernel;
  /** Called when the accelerator has closed itself, and the workers must take over. There is a cause if it failed. */
  onLoss(cause: unknown): void;
}

export interface TerrainSource {
  readonly terrain: CheckedTerrain;
  readonly seed: number;
  readonly voxelSize: number;
}

/** Switches one world between its workers and any back end. */
export interface BackendSwitch {
  /** The GPU's mesher, or null while the workers mesh. */
  readonly accelerator: Accelerator | null;
  use(backend: MeshingBackend | null, source: TerrainSource): Promise<void>;
  close(): void;
}

export interface MeshingBackend extends Backend {
  createSwitch(host: Omit<AcceleratorHost<Chunk>, 'onLoss'>, onError: (error: KarstError) => void): BackendSwitch;
  /**
   * Starts meshing a world. Rejects, with the reason, if the back end cannot mesh this terrain; gives null once it is
   * disposed.
   */
  accelerate(source: TerrainSource, host: AcceleratorHost<Chunk>): Promise<Accelerator | null>;
}
