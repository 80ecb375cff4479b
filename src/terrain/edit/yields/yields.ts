// What an edit removed and added: the change in what the cubes around the samples hold. It follows from the two
// versions of the world alone, so no sequence of edits gains any material.
import type { Kernel } from '../../../kernels/kernel.js';
import { amountOfPart, FULL_CUBE, materialOfPart } from '../../../volume/mixtures.js';
import type { Octree } from '../../../volume/octree.js';
import type { SampleBox } from '../../../volume/sample-box.js';
import type { Yields } from '../types.js';
import { type Contents, compareGround } from './comparison.js';

/** A yield below this many cubic voxels is only rounding. */
export const LEAST_YIELD = 1e-6;

export const noYields = (): Yields => ({ removed: {}, added: {}, detached: [], reattached: [] });

/** The yields of reverting an edit. */
export const opposite = ({ removed, added, detached, reattached }: Yields): Yields => ({
  removed: added,
  added: removed,
  detached: reattached,
  reattached: detached,
});

export const totalOf = (volumes: Record<number, number>): number =>
  Object.values(volumes).reduce((sum, volume) => sum + volume, 0);

export function addYields(sum: Yields, more: Yields): Yields {
  for (const way of ['removed', 'added'] as const) {
    for (const [material, volume] of Object.entries(more[way]))
      sum[way][+material] = (sum[way][+material] ?? 0) + volume;
  }
  for (const way of ['detached', 'reattached'] as const) for (const piece of more[way]) sum[way].push(piece);
  return sum;
}

/** Sums amounts by material. */
export class YieldCounter {
  private readonly removed: number[] = [];
  private readonly added: number[] = [];

  count(material: number, amount: number, isAdded: boolean): void {
    const totals = isAdded ? this.added : this.removed;
    totals[material] = (totals[material] ?? 0) + amount;
  }

  inCubicMetres(voxelSize: number): Yields {
    const volumesOf = (totals: number[]): Record<number, number> => {
      const volumes: Record<number, number> = {};
      totals.forEach((amount, material) => {
        if (amount > 0) volumes[material] = (amount / FULL_CUBE) * voxelSize * voxelSize * voxelSize;
      });
      return volumes;
    };
    return { ...noYields(), removed: volumesOf(this.removed), added: volumesOf(this.added) };
  }
}

function amountsIn({ amount, material, mixture }: Contents): Map<number, number> {
  return new Map(mixture?.map((part) => [materialOfPart(part), amountOfPart(part)]) ?? [[material, amount]]);
}

/**
 * The yields between two versions that each have their own mixtures, as before and after an undo. `changed` holds all
 * changes.
 */
export function measureYields(
  kernel: Kernel,
  trees: readonly [before: Octree, after: Octree],
  changed: readonly SampleBox[],
  working: () => void,
): Yields {
  const counter = new YieldCounter();
  const bulk = counter.count.bind(counter);
  const sample = (was: Contents, is: Contents): void => {
    if (!was.mixture && !is.mixture && was.material === is.material) {
      bulk(was.material, Math.abs(is.amount - was.amount), is.amount > was.amount);
      return;
    }
    const gains = amountsIn(is);
    for (const [material, amount] of amountsIn(was)) gains.set(material, (gains.get(material) ?? 0) - amount);
    for (const [material, gain] of gains) bulk(material, Math.abs(gain), gain > 0);
  };
  compareGround(kernel, trees, changed, { sample, bulk }, working);
  return counter.inCubicMetres(kernel.image.voxelSize);
}
