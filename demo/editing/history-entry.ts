import type { Box, EditOptions, EditResult, Vec3 } from 'karst';
import { Box3 } from 'three/webgpu';
import type { Volumes } from './mined-totals.js';

/** Takes back, and does again, what the world's own history does not hold. Each says whether it changed anything. */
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
  /** For each of its edits, which makes them one step of the world's history. */
  readonly options: EditOptions = { undo: `act ${++count}` };
  /** Whether the world's history has that step. */
  isStep = false;
  /** Round its edits, and the world's revision after the first. */
  readonly bounds = new Box3();
  revision = 0;
  /** What its digs took out of the ground. */
  readonly dug: Volumes[] = [];
  /** The homes of the pieces that it cut loose or dropped, and what was dug out of those since. */
  readonly homes: Vec3[] = [];
  dugFromPieces: Volumes[] = [];
  reversal?: Reversal;
  /** A sentence on the part of it that no undo takes back. */
  irreversibleNotice?: string;

  constructor(readonly name: string) {}

  /** Every edit that is made with `options` must come here. */
  record(result: EditResult | null): void {
    if (!result) return;
    if (!this.isStep) this.revision = result.revision;
    this.isStep = true;
    this.bounds.union(toBox3(result.bounds));
    this.homes.push(...result.detached.map(({ position }) => position));
    if (result.edits.some(({ type }) => type === 'dig')) this.dug.push(result.removed);
  }
}
