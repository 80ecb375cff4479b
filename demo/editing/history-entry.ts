// One entry of the player's undo history.
import type { Box, EditOptions, EditResult, Vec3 } from 'karst';
import { Box3 } from 'three/webgpu';
import type { Volumes } from './mined-totals.js';

/** Undoes and redoes what the world's own history does not hold. Each method returns whether it changed anything. */
export interface Reversal {
  undo(): boolean;
  redo(): boolean | Promise<boolean>;
}

export const BROKEN_PIECES = 'Loose pieces cannot be put together again.';

export const isSamePoint = (a: Vec3, b: Vec3): boolean => a.x === b.x && a.y === b.y && a.z === b.z;

export const toBox3 = (box: Box): Box3 => new Box3().copy(box as Box3);

let count = 0;

/** One thing that the player did, which one press of Z takes back. */
export class HistoryEntry {
  /** Pass these options to each edit of the entry, so that they make one step of the world's history. */
  readonly options: EditOptions = { undo: `act ${++count}` };
  /** Whether the world's history has that step. */
  isStep = false;
  /** The box around the entry's edits, and the world's revision after the first of them. */
  readonly bounds = new Box3();
  revision = 0;
  /** What the entry's digs took out of the ground. */
  readonly dug: Volumes[] = [];
  /** The `home` of each piece that the entry cut loose or dropped, and what was later dug out of those pieces. */
  readonly homes: Vec3[] = [];
  dugFromPieces: Volumes[] = [];
  reversal?: Reversal;
  /** Tells the player which part of the action cannot be undone. */
  irreversibleNotice?: string;

  constructor(readonly name: string) {}

  /** Call this with the result of every edit that was made with `options`. */
  record(result: EditResult | null): void {
    if (!result) return;
    if (!this.isStep) this.revision = result.revision;
    this.isStep = true;
    this.bounds.union(toBox3(result.bounds));
    this.homes.push(...result.detached.map(({ position }) => position));
    if (result.edits.some(({ type }) => type === 'dig')) this.dug.push(result.removed);
  }
}
