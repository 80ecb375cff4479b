// Splits a solid into fragments along Voronoi cells.

import type { Vec3 } from '../../../../base/maths/vector.js';
import type { Octree } from '../../../../volume/octree.js';
import type { JobContext } from '../shape/shape.js';
import { solidBlocksOf } from '../solids.js';
import type { DividedModel } from './carve.js';
import { cellPartsOf } from './cell-parts.js';
import { type Fragment, fragmentsOf } from './fragments.js';
import { type FractureImpact, sitesFor } from './sites.js';

interface Split extends DividedModel {
  /** The fragments, largest first. */
  readonly fragments: Fragment[];
}

/** Splits a solid into its connected parts, and those along the cracks of an impact. */
export function split({ air, working }: JobContext, root: Octree, impact: FractureImpact): Split {
  const solidBlocks = solidBlocksOf(air, root);
  const sites = sitesFor(solidBlocks, air.image.hardness, impact);
  const unbreakable = air.image.hardness.map((each) => each === Infinity);
  const fragments = fragmentsOf(solidBlocks, cellPartsOf(solidBlocks, sites, working), impact.maxCount, unbreakable);
  return { root, solidBlocks, sites, fragments };
}

/** The connected parts that lie in the cell of the first site. */
export function firstCell({ air, working }: JobContext, root: Octree, sites: readonly Vec3[]): Split {
  const solidBlocks = solidBlocksOf(air, root);
  const cellParts = cellPartsOf(solidBlocks, sites, working).filter(({ site }) => site === 0);
  const fragments = cellParts.map((cellPart) => ({ cellParts: [cellPart], count: cellPart.part.count }));
  return { root, solidBlocks, sites, fragments: fragments.sort((a, b) => b.count - a.count) };
}
