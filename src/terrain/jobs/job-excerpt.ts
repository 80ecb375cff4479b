// Gathers the edits that a batch of meshing jobs reads.
import { isReadFailure } from '../../base/error.js';
import type { PackedTree } from '../../volume/packed-tree.js';
import type { MeshJob, Planner } from '../lod/planner.js';
import { excerptFor } from '../lod/readers.js';
import type { Slot } from '../lod/slots.js';
import type { Pager } from '../paging/pager.js';
import { isStoreFailure, reportAndRest } from '../paging/retry.js';

/** Copying blocks takes the calling thread's time, so a batch with more than this is cut. */
const MAX_BATCH_BLOCKS = 256;

export interface JobSource<Mesh> {
  readonly planner: Planner<Mesh>;
  readonly pager: Pager;
  /** Called when jobs cannot be done. */
  onFailure(error: unknown): void;
}

export const slotsOf = (jobs: readonly MeshJob<unknown>[]): Slot[] => jobs.map(({ slot }) => slot);

/**
 * Calls `mesh` with the edits that the jobs read, and resolves to the results of the first few. It takes from `jobs`, and
 * gives back to the planner, those that would make the batch too large.
 */
export async function meshWithEdits<Mesh, Result>(
  source: JobSource<Mesh>,
  jobs: MeshJob<Mesh>[],
  mesh: (edits: PackedTree) => Promise<(Result | null)[]>,
): Promise<(Result | null)[]> {
  const { planner, pager, onFailure } = source;
  const root = planner.edits;
  const cut = (restart: () => void): PackedTree => {
    for (; ; restart()) {
      const maxWeight = jobs.length > 1 ? MAX_BATCH_BLOCKS : Infinity;
      const { edits, weight } = excerptFor(slotsOf(jobs), root, maxWeight);
      if (weight <= maxWeight) return edits;
      planner.giveBack(jobs.splice(jobs.length >> 1));
    }
  };
  for (;;) {
    try {
      return await pager.whenLoaded(cut, mesh);
    } catch (error) {
      if (isStoreFailure(error)) return reportAndRest(onFailure, error).then(() => []);
      if (!isReadFailure(error)) throw error;
      // Only the slots that read a damaged record are left empty.
      if (jobs.length === 1) {
        onFailure(error);
        return [null];
      }
      planner.giveBack(jobs.splice(jobs.length >> 1));
    }
  }
}
