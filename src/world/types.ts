import type { KarstError } from '../core/error.js';
import type { Ray, Vec3 } from '../core/geometry.js';
import type { Edit, EditResult, RayTool } from '../edit/types.js';
import type { Field } from '../field/graph.js';
import type { Material, Terrain } from '../field/terrain.js';
import type { Chunk } from '../mesh/chunk.js';
import type { Hit } from '../query/types.js';

export interface WorldOptions {
  /** Default 0. */
  seed?: number;
  /** Default: terrains.alpine(). */
  terrain?: Terrain;
  /** Metres. Default 1. */
  voxelSize?: number;
  /** Default: by core count. 0 does all work on the calling thread. */
  workers?: number;
  /** For pages whose content security policy forbids the built-in worker: start one that imports 'karst/worker'. */
  // biome-ignore lint/suspicious/noExplicitAny: a browser's Worker and Node's must both fit
  createWorker?: () => { postMessage(message: any, transfer: any[]): void; terminate(): unknown };
  /** Cancels `createWorld`. It has no effect once the world is made. */
  signal?: AbortSignal;
}

export interface World {
  readonly seed: number;
  readonly voxelSize: number;
  readonly materials: readonly Material[];
  /** Counts applied edits. An array of edits counts once. */
  readonly revision: number;

  /** Chunks stream in around every viewer. */
  addViewer(options: ViewerOptions): Viewer;
  /** What is shown now: the sum of all swaps so far. */
  chunks(): Iterable<Chunk>;
  /** Resolves when every edit is applied and every viewer's chunks are swapped in. */
  idle(): Promise<void>;

  /** Queries answer at once, anywhere, streamed or not, and see every edit that has resolved. */
  densityAt(point: Vec3): number;
  materialAt(point: Vec3): number;
  /** Any field under this world's seed and voxel size: a biome, say. It is exact between voxels, and ignores edits. */
  sample(field: Field, point: Vec3): number;
  /**
   * `maxDistance` defaults to 1000. The direction need not be normalised. A ray that starts in solid ground hits at
   * distance 0.
   */
  raycast(ray: Ray, options?: { maxDistance?: number }): Hit | null;

  /** Applies off the calling thread, anywhere, in call order. An array is one swap. */
  edit(edit: Edit | Edit[]): Promise<EditResult>;
  /** Casts the ray in the worker, after all earlier edits, and applies the tool. Null on a miss. */
  editAlongRay(ray: Ray, tool: RayTool): Promise<EditResult | null>;

  /** Returns the function that unsubscribes. */
  on<K extends keyof WorldEvents>(event: K, listener: (payload: WorldEvents[K]) => void): () => void;
  /** Finishes earlier edits, then ends the workers. Safe to call twice. */
  dispose(): Promise<void>;
}

export interface WorldEvents {
  /** Apply both lists in the same frame, and the surface is never open. */
  swap: { added: Chunk[]; removed: Chunk[]; cause: 'edit' | 'view'; revision: number };
  edit: EditResult;
  /** Of the streaming since the world was last at rest. `done` reaches `total` when it is at rest again. */
  progress: { done: number; total: number };
  error: KarstError;
}

export interface ViewerOptions {
  position: Vec3;
  /** Everything this near is meshed. Default 4096. */
  viewDistance?: number;
  /** Everything this near is at LOD 0; each further LOD reaches twice as far. Default 96, or 256 voxels if less. */
  detailDistance?: number;
}

export interface Viewer {
  moveTo(position: Vec3): void;
  set(options: Partial<ViewerOptions>): void;
  /** Safe to call twice, and after the world is disposed. */
  remove(): void;
}
