import type { Backend } from '../base/backend.js';
import type { KarstError } from '../base/error.js';
import type { Ray, Vec3 } from '../base/maths/vector.js';
import type { Field } from '../generate/field/graph.js';
import type { Material, Terrain } from '../generate/field/terrain.js';
import type { Edit, EditOptions, EditResult, RayTool, Shape } from '../terrain/edit/types.js';
import type { Chunk } from '../terrain/mesh/chunk.js';
import type { Hit } from '../terrain/query/types.js';
import type { WorldStore } from '../terrain/save/stores/store.js';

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
  /** Bytes from `save()`. They carry their own seed, terrain and voxel size, so those options are not used. */
  snapshot?: Uint8Array;
  /**
   * Opens the world kept there, with its own seed, terrain and voxel size, or starts one; and keeps every edit. Waits
   * for a writer that is closing.
   */
  store?: WorldStore;
  /** Default false. True puts a new world, or the `snapshot`, in the place of the one that `store` holds, in one write. */
  replace?: boolean;
  /** The bytes that undo and redo may hold. Default 128 MiB, over a thousand small edits. 0 keeps no history. */
  undoMemory?: number;
  /** From 'karst/gpu': generates and meshes the chunks on the GPU. Edits, queries and saves stay the CPU's. */
  backend?: Backend | null;
  /** Cancels `createWorld`. It has no effect once the world is made. */
  signal?: AbortSignal;
}

export interface UndoOptions {
  /** Default false. True cuts loose what is left with no support, in a second edit that stays out of the history. */
  detach?: boolean;
}

export interface World {
  readonly seed: number;
  readonly voxelSize: number;
  readonly materials: readonly Material[];
  /** Counts applied edits, undos and redos; an array of edits counts once. It is saved. */
  readonly revision: number;
  /** Where its chunks are made now. A `backend` that fails or is disposed gives way to the CPU. */
  readonly meshedOn: 'cpu' | 'gpu';

  /** Changes where chunks are made: null is the CPU. All are replaced in one swap. If it rejects, nothing changes. */
  useBackend(backend: Backend | null): Promise<void>;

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
  /** Moves a sphere along the ray. The hit has the point and normal of the contact, and how far the centre went. */
  sphereCast(ray: Ray, options: { radius: number; maxDistance?: number }): Hit | null;
  /** Whether any solid ground is in the shape. */
  overlaps(shape: Exclude<Shape, { type: 'model' }>): boolean;

  /**
   * Applies off the calling thread, anywhere. An array is one swap and one undo step. Edits, undo, redo, save, flush and
   * checksum all take effect in call order.
   */
  edit(edit: Edit | readonly Edit[], options?: EditOptions): Promise<EditResult>;
  /** Casts the ray in the worker, after all earlier edits, and applies the tool. Null on a miss. */
  editAlongRay(ray: Ray, tool: RayTool, options?: EditOptions): Promise<EditResult | null>;
  /** Null when there is nothing to undo. */
  undo(options?: UndoOptions): Promise<EditResult | null>;
  /** Null when there is nothing to redo. */
  redo(options?: UndoOptions): Promise<EditResult | null>;

  /** The whole world, for the `snapshot` option. Every later version of karst opens it. */
  save(options?: SaveOptions): Promise<Uint8Array<ArrayBuffer>>;
  /** Resolves when every earlier edit is safe from a power cut, if there is a store; rejects if the store fails. */
  flush(): Promise<void>;
  /** Of the seed, the terrain and the edited samples: equal for equal content, on any machine. */
  checksum(): Promise<string>;
  /** A copy of what `setData` kept under that name, or null. */
  getData(name: string): Uint8Array<ArrayBuffer> | null;
  /** Keeps a game's own data, such as an inventory, in saves and the store, in step with the edits. Null deletes. */
  setData(name: string, bytes: Uint8Array | null): void;

  /** Returns the function that unsubscribes. */
  on<K extends keyof WorldEvents>(event: K, listener: (payload: WorldEvents[K]) => void): () => void;
  /** Finishes and stores earlier edits, then ends the workers. It rejects if the store fails. Safe to call twice. */
  dispose(): Promise<void>;
}

export interface SaveOptions {
  /** Default true. False leaves out all that `setData` keeps, as for a snapshot that goes to other players. */
  data?: boolean;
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
