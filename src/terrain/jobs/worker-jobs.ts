// The jobs that a world gives to its workers. With no workers, the same class runs them on the calling thread.

import type { RecordFormat } from '../../base/envelope.js';
import { transfer } from '../../base/threads/messages.js';
import { nextTask } from '../../base/threads/platform.js';
import type { WorkerHandle, WorkerPool } from '../../base/threads/pool.js';
import type { Service } from '../../base/threads/service.js';
import { Kernel, type PackedMesh, type TerrainImage } from '../../kernels/kernel.js';
import type { Octree } from '../../volume/octree.js';
import { encodePayload, type RecordPayload } from '../../volume/serialize.js';
import { type EditOutcome, Editor, type EditRequest, type TileResult } from '../edit/editor.js';
import { SLOT_WORDS } from '../lod/slots.js';
import { SpeculativeMesher } from './speculative-mesher.js';

export interface WorldSetup {
  readonly module: WebAssembly.Module;
  readonly image: TerrainImage;
}

export type WorldPool = WorkerPool<WorkerJobs, WorldSetup>;
export type WorldWorker = WorkerHandle<WorkerJobs>;

export class WorkerJobs {
  private readonly editor: Editor;

  constructor(
    private readonly kernel: Kernel,
    working: () => void,
    /** Only a worker has time to spare after an edit. */
    private readonly speculativeMesher?: SpeculativeMesher,
  ) {
    this.editor = new Editor(kernel, working);
  }

  /** Meshes the first of the slots, and then as many as the time allows. Without an excerpt, it reads its own copy. */
  mesh(slots: Int32Array, excerpt: Octree | undefined, milliseconds: number): (PackedMesh | null)[] {
    const edits = excerpt === undefined ? this.editor.edits : excerpt;
    const deadline = performance.now() + milliseconds;
    const meshes: (PackedMesh | null)[] = [];
    for (let i = 0; i < slots.length && (i === 0 || performance.now() < deadline); i += SLOT_WORDS) {
      const [x, y, z, lod, seams] = [slots[i], slots[i + 1], slots[i + 2], slots[i + 3], slots[i + 4]];
      const ahead = excerpt === undefined && lod === 0 && seams === 0 && this.speculativeMesher;
      meshes.push(ahead ? ahead.take(edits, x, y, z) : this.kernel.meshChunk(edits, x, y, z, lod, seams));
    }
    return transfer(
      meshes,
      meshes.flatMap((mesh) => (mesh ? [mesh.buffer] : [])),
    );
  }

  encodeRecord(format: RecordFormat, payloads: readonly RecordPayload[]): Uint8Array<ArrayBuffer>[] {
    const records = payloads.map((payload) => encodePayload(format, payload));
    return transfer(
      records,
      records.map(({ buffer }) => buffer),
    );
  }

  /** `edits` first replaces this thread's copy of the edit octree, where that is out of date. */
  edit(request: EditRequest, edits?: Octree): EditOutcome | null {
    this.kernel.exports.remember();
    if (edits !== undefined) this.editor.edits = edits;
    const outcome = this.editor.perform(request);
    this.speculativeMesher?.reset(outcome?.changed ?? []);
    // A worker has nothing else to do while the calling thread commits the edit.
    if (this.speculativeMesher) void nextTask().then(() => this.meshAhead());
    return outcome;
  }

  editTile(...tile: Parameters<Editor['editTile']>): TileResult {
    return this.editor.editTile(...tile);
  }

  addTile(index: number, result: TileResult): void {
    this.editor.addTile(index, result);
  }

  /** Starts on the chunks that the last edit has probably changed. */
  meshAhead(): void {
    this.speculativeMesher?.run(this.editor.edits);
  }
}

export function kernelFor({ module, image }: WorldSetup): Kernel {
  const kernel = new Kernel(module, image);
  // The kernel holds its own copy, and a heightmap can be large.
  image.segments.length = 0;
  return kernel;
}

export const worldService: Service<WorldSetup, WorkerJobs> = {
  name: 'world',
  create(setup, working) {
    const kernel = kernelFor(setup);
    return new WorkerJobs(kernel, working, new SpeculativeMesher(kernel));
  },
};
