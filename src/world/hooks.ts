// What the engine hands to the adapters that take part in its commits and saves.
import type { EditOutcome, EditRequest } from '../terrain/edit/editor.js';
import type { Octree } from '../volume/octree.js';

/** An edit that a worker has carried out, and that is not yet committed. */
export interface Uncommitted {
  readonly request: EditRequest;
  readonly outcome: EditOutcome;
  readonly before: Octree;
  readonly after: Octree;
}

/** The records that the world stores for one feature, by name. Without a `source`, they are kept as they are. */
export interface FeatureRecords {
  /** As loaded, or as last taken from `source`. */
  read: ReadonlyMap<string, Uint8Array>;
  /** Asked whenever the world's state is captured, which may be at every edit. Bytes are compared by identity. */
  source: (() => ReadonlyMap<string, Uint8Array>) | null;
  /** Brings `source` up to date for a save, flush or dispose. Later edits wait for it, so it must not wait for them. */
  refresh: (() => Promise<void>) | null;
  /** Has them stored soon. */
  changed(): void;
}

export const noRecords = (): FeatureRecords => ({ read: new Map(), source: null, refresh: null, changed() {} });
