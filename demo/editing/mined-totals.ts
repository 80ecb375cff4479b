// The figures of the Mined panel.
import type { EditResult, World } from 'karst';
import { readSavedText, writeSavedText } from '../world/saved-data.js';

export type Volumes = EditResult['removed'];

const plus = (counts: readonly number[], volumes: Volumes): number[] =>
  counts.map((count, i) => count + (volumes[i] ?? 0));

/** Counts what the player has dug out of one world, and keeps the count in it if that `isSaved`. */
export class MinedTotals {
  /** Cubic metres, by material index. A change replaces the array. */
  mined: readonly number[];
  /** The part of the totals that no undo takes back. */
  private kept: readonly number[];

  constructor(
    private readonly world: World,
    private readonly options = { isSaved: true },
  ) {
    const noted = readSavedText(world, 'mined').split(' ').map(Number);
    this.kept = world.materials.map((_, i) => (Number.isFinite(noted[i]) && noted[i] > 0 ? noted[i] : 0));
    this.mined = this.kept;
  }

  /** Adds volumes that no undo takes back. `mined` includes them after the next `count`. */
  keep(volumes: Volumes): void {
    this.kept = plus(this.kept, volumes);
  }

  /** The sum is made afresh, since subtracting what is undone would leave rounding errors. */
  count(undoable: readonly Volumes[]): void {
    const mined = undoable.reduce<readonly number[]>(plus, this.kept);
    if (mined.every((volume, i) => volume === this.mined[i])) return;
    this.mined = mined;
    if (this.options.isSaved) writeSavedText(this.world, 'mined', mined.join(' '));
  }
}
