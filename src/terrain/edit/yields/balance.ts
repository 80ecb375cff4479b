// Keeps `removed` and `added` true where ground also leaves or comes back as pieces, which count in neither.

import type { Kernel } from '../../../kernels/kernel.js';
import type { ModelData } from '../../../volume/model/model.js';
import type { Octree } from '../../../volume/octree.js';
import { withoutReplaced } from '../../../volume/overlay.js';
import { type SampleBox, sampleCount } from '../../../volume/sample-box.js';
import type { Detached, Yields } from '../types.js';
import { addYields, measureYields, noYields, opposite, totalOf } from './yields.js';

type MaterialVolumes = Yields['removed'];

/** A piece with its cubic metres by material, which only karst sees. One that was read from a restore has none. */
export interface MeasuredPiece extends Detached {
  volumes?: MaterialVolumes;
}

/** Two shares of a volume: what is only rounding, and how far a model's volume may be from the ground that it was. */
const ROUNDING = 1e-9;
const PIECE_ERROR = 0.05;

/** The extra error allowed for a small piece, which is mostly surface, where the two measures differ most. */
const surfaceError = ({ model: { volume, voxelSize } }: Detached): number =>
  Math.min(volume, 16 * voxelSize * voxelSize * voxelSize) + voxelSize * voxelSize * voxelSize;

/**
 * More samples than any shape holds. A restore of a few bytes can fill all of space, and measuring that would never
 * end.
 */
const MAX_MEASURED_SAMPLES = 2 ** 33;

export const isMeasurable = (changed: readonly SampleBox[]): boolean =>
  changed.reduce((sum, box) => sum + sampleCount(box), 0) <= MAX_MEASURED_SAMPLES;

/** Takes `volumes` off `first`, and puts what that lacks on `rest`. */
function offset(first: MaterialVolumes, rest: MaterialVolumes, volumes: MaterialVolumes): void {
  for (const [key, volume] of Object.entries(volumes)) {
    const material = Number(key);
    const left = (first[material] ?? 0) - volume;
    if (left > ROUNDING * Math.abs(volume)) first[material] = left;
    else delete first[material];
    if (-left > ROUNDING * Math.abs(volume)) rest[material] = (rest[material] ?? 0) - left;
  }
}

/** Raises `removed` less `added` by those volumes. */
export const countAsRemoved = ({ removed, added }: Yields, volumes: MaterialVolumes): void =>
  offset(added, removed, volumes);
/** Lowers `removed` less `added` by those volumes. */
export const countAsAdded = ({ removed, added }: Yields, volumes: MaterialVolumes): void =>
  offset(removed, added, volumes);

/**
 * What an undo or a restore did to the ground. Unlike a brush, it can put one material in the place of another without
 * moving any surface, which `measureYields` does not see. So that is measured as a dig and then a build.
 */
export function measureRestoring(
  kernel: Kernel,
  [before, after]: readonly [Octree, Octree],
  changed: readonly SampleBox[],
  working: () => void,
): Yields {
  const measure = (from: Octree, to: Octree): Yields => measureYields(kernel, [from, to], changed, working);
  const [direct, between] = [measure(before, after), withoutReplaced(before, after, working)];
  if (between === before) return direct;
  const { removed, added } = [measure(before, between), measure(between, after), opposite(direct)].reduce(addYields);
  const missed = { ...noYields(), removed };
  countAsAdded(missed, added);
  return addYields(direct, missed);
}

/**
 * Takes the pieces' volumes out of `ground`, which is all that the ground lost and gained. If any piece's volumes are
 * unknown, returns `ground` as it is.
 */
export function apartFromPieces(ground: Yields, { detached, reattached }: Yields): Yields {
  const pieces: MeasuredPiece[][] = [detached, reattached];
  if (pieces.flat().some(({ volumes }) => !volumes)) return ground;
  const yields = { ...noYields(), removed: { ...ground.removed }, added: { ...ground.added }, reattached };
  for (const piece of pieces[0]) {
    const { volumes = {} } = piece;
    const missing = Object.entries(volumes).map(([material, volume]) =>
      Math.max(volume - (yields.removed[+material] ?? 0), 0),
    );
    // A piece that has been mined since cannot fall again. What is left of it counts as removed.
    if (totalOf(missing) > PIECE_ERROR * totalOf(volumes)) continue;
    countAsAdded(yields, volumes);
    yields.detached.push(piece);
  }
  for (const { volumes = {} } of pieces[1]) countAsRemoved(yields, volumes);
  return yields;
}

/**
 * Paint yields nothing, but a measure takes it for a dig and a build of equal volumes. So what `measured` has beyond the
 * step's own yields cancels out as far as it can.
 */
export function apartFromPaint(measured: Yields, own: Yields): Yields {
  const ways = ['removed', 'added'] as const;
  const excess = ways.map((way) =>
    Object.entries(measured[way]).map(([key, volume]) => [+key, Math.max(volume - (own[way][+key] ?? 0), 0)]),
  );
  const totals = excess.map((list) => totalOf(list.map(([, volume]) => volume)));
  const painted = Math.min(...totals);
  for (const [i, way] of painted > 0 ? ways.entries() : []) {
    offset(
      measured[way],
      {},
      Object.fromEntries(excess[i].map(([material, volume]) => [material, (volume * painted) / totals[i]])),
    );
  }
  return measured;
}

/** Whether the yields that a restore carries account for what it did to this world's ground. */
export function accountsFor({ removed, added, detached, reattached }: Yields, ground: Yields): boolean {
  const [taken, returned] = [detached, reattached].map((pieces: MeasuredPiece[]) =>
    pieces.reduce((sum, { model, volumes }) => sum + (volumes ? totalOf(volumes) : (model as ModelData).volume), 0),
  );
  const [lost, gained] = [totalOf(ground.removed), totalOf(ground.added)];
  const error = totalOf(removed) + taken - totalOf(added) - returned - (lost - gained);
  const slack = [...detached, ...reattached].reduce((sum, piece) => sum + surfaceError(piece), 0);
  return Math.abs(error) <= 1e-6 * (lost + gained) + PIECE_ERROR * (taken + returned) + slack;
}
