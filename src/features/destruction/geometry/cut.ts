// Digs and cracks a piece, and keeps the account of its volume.
import { sparedBy } from '../../../terrain/edit/apply/hardness.js';
import { cutOut } from '../../../terrain/edit/detach/lift.js';
import { partsOf } from '../../../terrain/edit/detach/search.js';
import { LEAST_YIELD, totalOf } from '../../../terrain/edit/yields/yields.js';
import type { Octree } from '../../../volume/octree.js';
import { digOut } from './dig.js';
import { type Placed, toSample } from './placed.js';
import { Weight } from './shape/mass-integrals.js';
import { shapeOf, type Tools } from './shape/shape.js';
import { carve } from './split/carve.js';
import type { Blow } from './split/sites.js';
import { split } from './split/split.js';
import type { Cut, Dig } from './types.js';
import type { Volumes } from './volumes.js';

function removedBy({ air, densities }: Tools, placed: Placed, edits: readonly Dig[], left: Weight): Cut['removed'] {
  const whole = new Weight(placed.model.blocks, densities);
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
function sharedOut({ volumes }: Placed, removed: Volumes, weights: readonly Weight[]): Volumes[] {
  const shares = weights.map((): Volumes => ({}));
  for (const [key, volume] of Object.entries(volumes)) {
    const material = Number(key);
    const left = volume - (removed[material] ?? 0);
    const held = weights.reduce((sum, weight) => sum + weight.volumes[material], 0);
    if (held === 0) removed[material] = volume;
    for (const [i, weight] of weights.entries()) {
      if (left > 0 && weight.volumes[material] > 0) shares[i][material] = (left * weight.volumes[material]) / held;
    }
  }
  return shares;
}

function connectedParts({ air, working }: Tools, root: Octree): Octree[] {
  const parts = partsOf(air, root, working);
  return parts.length === 1 ? [root] : parts.map((part) => cutOut(air, root, part, working));
}

function cracked(tools: Tools, placed: Placed, root: Octree, blow: Blow): Octree[] {
  const divided = split(tools, root, {
    ...blow,
    point: toSample(placed, blow.point),
    radius: blow.radius / (placed.model.voxelSize * placed.scale),
  });
  const { fragments } = divided;
  return fragments.length === 1 ? [root] : fragments.map((fragment) => carve(divided, fragment, tools.working));
}

/** The edits and the blow are in the world. Null if the piece stays as it is. */
export function cut(tools: Tools, placed: Placed, edits: readonly Dig[], blow: Blow | null): Cut | null {
  const { model, scale } = placed;
  const root = digOut(tools, placed, edits);
  const isDug = root !== model.blocks;
  if (!isDug && !blow) return null;
  const parts = blow ? cracked(tools, placed, root, blow) : connectedParts(tools, root);
  if (parts.length === 0) return { shapes: [], removed: { ...placed.volumes } };
  if (parts[0] === model.blocks) return null;
  const weights = parts.map((blocks) => new Weight(blocks, tools.densities));
  const left = (): Weight => (parts[0] === root ? weights[0] : new Weight(root, tools.densities));
  const removed = isDug ? removedBy(tools, placed, edits, left()) : {};
  const shares = sharedOut(placed, removed, weights);
  const lattice = { origin: model.origin, voxelSize: model.voxelSize, scale };
  const shapes = weights.map((weight, i) => {
    const volume = totalOf(shares[i]) / (scale * scale * scale);
    return { ...shapeOf(tools, { blocks: parts[i], weight, volume }, lattice), volumes: shares[i] };
  });
  return { shapes: shapes.sort((a, b) => b.volume - a.volume), removed };
}
