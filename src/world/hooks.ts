// What the engine hands to the adapters that take part in its commits and saves.
import type { EditOutcome, EditRequest } from '../edit/editor.js';
import type { Octree } from '../storage/octree.js';

/** An edit that a worker has carried out, and that is not yet committed. */
export interface Uncommitted {
  readonly request: EditRequest;
  readonly outcome: EditOutcome;
  readonly before: Octree;
  readonly after: Octree;
}

/** The pieces in flight, as records that the world stores for karst/rapier. Bytes are compared by identity. */
export interface PieceRecords {
  /** As loaded, or as last taken from `source`. */
  read: ReadonlyMap<string, Uint8Array>;
  /** Asked whenever the world's state is captured. */
  source: (() => ReadonlyMap<string, Uint8Array>) | null;
  /** Has them stored soon. */
  changed(): void;
}
