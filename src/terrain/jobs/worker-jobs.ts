// The jobs that a world gives to its workers. With no workers, the same class runs them on the calling thread.

import { encodeRecord, type RecordFormat } from '../../base/envelope.js';
import { transfer } from '../../base/threads/messages.js';
import { nextTask } from '../../base/threads/platform.js';
import type { WorkerHandle, WorkerPool } from '../../base/threads/pool.js';
import type { Service } from '../../base/threads/service.js';
import { Kernel, type MaterialTable, type PackedMesh, type TerrainImage } from '../../kernels/kernel.js';
import { BLOCK_SAMPLES } from '../../volume/block.js';
import { isBranch, type Octree } from '../../volume/octree.js';
import { MISSING, type PackedTree, treeOf } from '../../volume/packed-tree.js';
import type { Cube, SampleBox } from '../../volume/sample-box.js';
import { octreeBytes } from '../../volume/serialize.js';
import { type SummaryPart, summariesOf } from '../../volume/summary.js';
import { type EditOutcome, Editor, type EditRequest, type TileResult } from '../edit/editor.js';
import type { ShapedEdit } from '../edit/types.js';
import { SLOT_WORDS } from '../lod/slots.js';
import { SpeculativeMesher } from './speculative-mesher.js';

export interface WorldSetup {
  readonly module: WebAssembly.Module;
  readonly image: TerrainImage;
}

/**
 * A record's content on its way to a worker, which encodes it. Deflating on the calling thread would cost the game a
 * frame.
 */
export type RecordPayload = { readonly content: Uint8Array } | { readonly node: Octree; readonly cube: Cube };

export interface EncodedRecord {
  readonly record: Uint8Array;
  /** Given for a region that is not the same throughout. */
  readonly parts?: SummaryPart[];
}

export type WorldPool = WorkerPool<WorkerJobs, WorldSetup>;
export type WorldWorker = WorkerHandle<WorkerJobs>;

const MAX_SPARE = 1024;

export class WorkerJobs {
  private readonly editor: Editor;
  /** Each meshing job unpacks blocks into the same arrays. As garbage, they would add 60 MB to every worker. */
  private readonly spare: Int16Array[] = [];

  constructor(
    private readonly kernel: Kernel,
    working: () => void,
    /** Only a worker has time to spare after an edit. */
    private readonly speculativeMesher?: SpeculativeMesher,
  ) {
    this.editor = new Editor(kernel, working);
  }

  /** Meshes the first of the slots, and then as many as the time allows. Without an excerpt, it reads its own copy. */
  mesh(slots: Int32Array, excerpt: PackedTree | undefined, milliseconds: number): (PackedMesh | null)[] {
    let used = 0;
    const newDistances = (): Int16Array => {
      const distances = this.spare[used] ?? new Int16Array(BLOCK_SAMPLES);
      if (used < MAX_SPARE) this.spare[used++] = distances;
      return distances;
    };
    const edits = excerpt === undefined ? this.editor.edits : treeOf(excerpt, newDistances);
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

  encodeRecord(format: RecordFormat, payloads: readonly RecordPayload[]): EncodedRecord[] {
    const encoded = payloads.map((payload): EncodedRecord => {
      if ('content' in payload) return { record: encodeRecord(format, payload.content) };
      const { node, cube } = payload;
      const record = encodeRecord(format, octreeBytes(node));
      return isBranch(node) ? { record, parts: summariesOf(node, cube) } : { record };
    });
    return transfer(
      encoded,
      encoded.map(({ record }) => record.buffer),
    );
  }

  setMaterials(table: MaterialTable): void {
    this.kernel.setMaterials(table);
    this.speculativeMesher?.reset([]);
  }

  /** Adds to this thread's copy of the edit octree, which `isFresh` empties first. */
  hold(excerpts: readonly PackedTree[], isFresh: boolean): void {
    if (isFresh) this.editor.reset(MISSING);
    for (const excerpt of excerpts) this.editor.fillGaps(treeOf(excerpt));
  }

  /** Throws `not-loaded`, and changes nothing, if the edit reads a gap in this thread's copy. */
  edit(request: EditRequest, excerpts: readonly PackedTree[] = [], isFresh = false): EditOutcome | null {
    this.kernel.exports.remember();
    this.hold(excerpts, isFresh);
    const outcome = this.editor.perform(request);
    this.speculativeMesher?.reset(outcome?.changed ?? []);
    // A worker has nothing else to do while the calling thread commits the edit.
    if (this.speculativeMesher) void nextTask().then(() => this.meshAhead());
    return outcome;
  }

  editTile(edit: ShapedEdit, tile: Cube, excerpts: readonly PackedTree[], near: SampleBox[]): TileResult {
    return this.editor.editTile(
      edit,
      tile,
      excerpts.map((excerpt) => treeOf(excerpt)),
      near,
    );
  }

  addTile(index: number, result: TileResult): void {
    this.editor.addTile(index, result);
  }

  /** Starts on the chunks that the last edit has probably changed. */
  meshAhead(): void {
    try {
      this.speculativeMesher?.run(this.editor.edits);
    } catch {
      // They read a gap, so their job will bring the blocks.
    }
  }
}

export function kernelFor({ module, image }: WorldSetup): Kernel {
  const kernel = new Kernel(module, image);
  // The kernel holds its own copy, and a heightmap can be large.
  image.segments.length = 0;
  return kernel;
}

export const WORLD_SERVICE = 'world';

export const worldService: Service<WorldSetup, WorkerJobs> = {
  name: WORLD_SERVICE,
  create(setup, working) {
    const kernel = kernelFor(setup);
    return new WorkerJobs(kernel, working, new SpeculativeMesher(kernel));
  },
};
