// The work that a world hands out. The same class does it in a worker and, with no workers, on the calling thread.

import type { Format } from '../../base/envelope.js';
import type { Kernel, PackedMesh } from '../../kernels/kernel.js';
import type { Octree } from '../../volume/octree.js';
import { encodeParcel, type Parcel } from '../../volume/parcel.js';
import { type EditOutcome, Editor, type EditRequest } from '../edit/editor.js';
import { HeadStart } from './head-start.js';
import { SLOT_WORDS } from './slots.js';

export class WorkerJobs {
  private readonly editor: Editor;
  private readonly headStart: HeadStart;

  constructor(
    private readonly kernel: Kernel,
    working: () => void,
  ) {
    this.editor = new Editor(kernel, working);
    this.headStart = new HeadStart(kernel);
  }

  /** Meshes the first of the slots, and then as many as the time allows. Without an excerpt, it reads its own copy. */
  mesh(slots: Int32Array, excerpt: Octree | undefined, milliseconds: number): (PackedMesh | null)[] {
    const edits = excerpt === undefined ? this.editor.edits : excerpt;
    const deadline = performance.now() + milliseconds;
    const meshes: (PackedMesh | null)[] = [];
    for (let i = 0; i < slots.length && (i === 0 || performance.now() < deadline); i += SLOT_WORDS) {
      const [x, y, z, lod, seams] = [slots[i], slots[i + 1], slots[i + 2], slots[i + 3], slots[i + 4]];
      const mayBeReady = excerpt === undefined && lod === 0 && seams === 0;
      meshes.push(mayBeReady ? this.headStart.take(edits, x, y, z) : this.kernel.meshChunk(edits, x, y, z, lod, seams));
    }
    return meshes;
  }

  encodeRecord(format: Format, parcels: readonly Parcel[]): Uint8Array<ArrayBuffer>[] {
    return parcels.map((parcel) => encodeParcel(format, parcel));
  }

  /** `edits` first replaces the workshop's copy of the edit octree, where that is out of date. */
  edit(request: EditRequest, edits?: Octree): EditOutcome | null {
    this.kernel.exports.remember();
    if (edits !== undefined) this.editor.replace(edits);
    const outcome = this.editor.perform(request);
    this.headStart.reset(outcome?.changed ?? []);
    return outcome;
  }

  /** For a thread that has nothing to do after an edit. */
  meshAhead(): void {
    this.headStart.run(this.editor.edits);
  }
}
