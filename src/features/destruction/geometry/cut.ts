// Digs and fractures a piece, and shares its volume among the parts so that none is gained or lost.

import { sparedBy } from '../../../terrain/edit/apply/hardness.js';
import { cutOut } from '../../../terrain/edit/detach/lift.js';
import { partsOf } from '../../../terrain/edit/detach/search.js';
import { LEAST_YIELD, totalOf } from '../../../terrain/edit/yields/yields.js';
import type { Octree } from '../../../volume/octree.js';
import { digOut } from './dig.js';
import { type Cut, type Dig, type PlacedPiece, toSample, type Volumes } from './piece-data.js';
import { MassIntegrals } from './shape/mass-integrals.js';
import { type JobContext, shapeOf } from './shape/shape.js';
import { carve } from './split/carve.js';
import type { FractureImpact } from './split/sites.js';
import { split } from './split/split.js';

function removedBy(
  { air, densities }: JobContext,
  placed: PlacedPiece,
  edits: readonly Dig[],
  left: MassIntegrals,
): Cut['removed'] {
  const whole = new MassIntegrals(placed.model.blocks, densities);
  const spared = sparedBy(Math.max(...edits.map(({ power = Infinity }) => power)), air.image.hardness);
  const removed: Cut['removed'] = {};
  whole.volumes.forEach((voxels, material) => {
    const lost = voxels - left.volumes[material];
    // Baring a hard material rounds off its corners, which must not count as mining it.
    if (lost > LEAST_YIELD && !spared?.[material])
      removed[material] = (lost / voxels) * (placed.volumes[material] ?? 0);
  });
  return removed;
}

/** Divides what is left of each material among the parts, so that none is gained. What no part holds is `removed`. */
function sharedOut({ volumes }: PlacedPiece, removed: Volumes, integrals: readonly MassIntegrals[]): Volumes[] {
  const shares = integrals.map((): Volumes => ({}));
  for (const [key, volume] of Object.entries(volumes)) {
    const material = Number(key);
    const left = volume - (removed[material] ?? 0);
    const held = integrals.reduce((sum, weight) => sum + weight.volumes[material], 0);
    if (held === 0) removed[material] = volume;
    for (const [i, weight] of integrals.entries()) {
      if (left > 0 && weight.volumes[material] > 0) shares[i][material] = (left * weight.volumes[material]) / held;
    }
  }
  return shares;
}

function connectedParts({ air, working }: JobContext, root: Octree): Octree[] {
  const parts = partsOf(air, root, working);
  return parts.length === 1 ? [root] : parts.map((part) => cutOut(air, root, part, working));
}

function fractured(context: JobContext, placed: PlacedPiece, root: Octree, impact: FractureImpact): Octree[] {
  const divided = split(context, root, {
    ...impact,
    point: toSample(placed, impact.point),
    radius: impact.radius / (placed.model.voxelSize * placed.scale),
  });
  const { fragments } = divided;
  return fragments.length === 1 ? [root] : fragments.map((fragment) => carve(divided, fragment, context.working));
}

/** Applies digs, and then an impact, both given in the world. Null if the piece stays as it is. */
export function cut(
  context: JobContext,
  placed: PlacedPiece,
  edits: readonly Dig[],
  impact: FractureImpact | null,
): Cut | null {
  const { model, scale } = placed;
  const root = digOut(context, placed, edits);
  const isDug = root !== model.blocks;
  if (!isDug && !impact) return null;
  const parts = impact ? fractured(context, placed, root, impact) : connectedParts(context, root);
  if (parts.length === 0) return { shapes: [], removed: { ...placed.volumes } };
  if (parts[0] === model.blocks) return null;
  const integrals = parts.map((blocks) => new MassIntegrals(blocks, context.densities));
  const left = (): MassIntegrals => (parts[0] === root ? integrals[0] : new MassIntegrals(root, context.densities));
  const removed = isDug ? removedBy(context, placed, edits, left()) : {};
  const shares = sharedOut(placed, removed, integrals);
  const lattice = { origin: model.origin, voxelSize: model.voxelSize, scale };
  const shapes = integrals.map((weight, i) => {
    const volume = totalOf(shares[i]) / (scale * scale * scale);
    return { ...shapeOf(context, { blocks: parts[i], weight, volume }, lattice), volumes: shares[i] };
  });
  return { shapes: shapes.sort((a, b) => b.volume - a.volume), removed };
}
