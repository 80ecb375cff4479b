// What the server and its clients agree on. docs/guides/multiplayer.md explains the pattern.
import type { Edit, Vec3, VoxelModel } from 'karst';

export const ROOM = 'quarry';
export const PORT = 2567;

/** Client to server, as 'request': one edit, from `encodeEdits`. */
export interface EditRequest {
  id: number;
  bytes: Uint8Array;
}

/** Server to client, as 'answer', after the 'applied' that the request led to. */
export interface Answer {
  id: number;
  /** Null if the edit was applied. */
  refusal: string | null;
}

/** Server to a new client, as 'welcome'. */
export interface Welcome {
  snapshot: Uint8Array;
  /** From `encodeModel`: those that later messages name only by id. */
  models: Uint8Array[];
  position: Vec3;
}

/** Server to everyone, as 'applied': the edits that took the world to `revision`. */
export interface Applied {
  revision: number;
  bytes: Uint8Array;
  /** The ids of the models in them that later messages may name: players' props, but not a piece that merged. */
  keep: string[];
}

export const modelsIn = (edits: readonly Edit[]): VoxelModel[] =>
  edits.flatMap((edit) => (edit.type !== 'restore' && edit.shape.type === 'model' ? [edit.shape.model] : []));
