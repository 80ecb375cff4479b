import type { Vec3 } from '../../../../base/maths/vector.js';
import type { Octree } from '../../../../volume/octree.js';
import type { Tools } from '../shape/shape.js';
import { bricksOf } from '../solid-blocks.js';
import type { Divided } from './carve.js';
import { lumpsOf } from './cell-parts.js';
import { type Fragment, fragmentsOf } from './fragments.js';
import { type Blow, sitesFor } from './sites.js';

export interface Split extends Divided {
  /** Largest first. */
  readonly fragments: Fragment[];
}

/** Into its connected parts, and those along the cracks of a blow. */
export function split({ air, working }: Tools, root: Octree, blow: Blow): Split {
  const bricks = bricksOf(air, root);
  const sites = sitesFor(bricks, air.image.hardness, blow);
  const unbreakable = air.image.hardness.map((each) => each === Infinity);
  const fragments = fragmentsOf(bricks, lumpsOf(bricks, sites, working), blow.maxCount, unbreakable);
  return { root, bricks, sites, fragments };
}

/** Only what lies in the cell of the first site. */
export function firstCell({ air, working }: Tools, root: Octree, sites: readonly Vec3[]): Split {
  const bricks = bricksOf(air, root);
  const lumps = lumpsOf(bricks, sites, working).filter(({ site }) => site === 0);
  const fragments = lumps.map((lump) => ({ lumps: [lump], count: lump.part.count }));
  return { root, bricks, sites, fragments: fragments.sort((a, b) => b.count - a.count) };
}
