import type { Vec3 } from '../../core/geometry.js';
import type { Octree } from '../../storage/octree.js';
import { bricksOf } from '../bricks.js';
import type { Tools } from '../shape/shape.js';
import type { Divided } from './carve.js';
import { type Fragment, fragmentsOf } from './fragments.js';
import { lumpsOf } from './lumps.js';
import { type Cracking, sitesFor } from './sites.js';

export interface Split extends Divided {
  /** Largest first. */
  readonly fragments: Fragment[];
}

/** Into its connected parts, and those along the cells of the sites: given ones, or those of a blow. */
export function split({ air, working }: Tools, root: Octree, along: Cracking | Vec3[]): Split {
  const bricks = bricksOf(air, root);
  const [sites, maxCount] = Array.isArray(along) ? [along, Infinity] : [sitesFor(bricks, along), along.maxCount];
  const unbreakable = air.image.hardness.map((each) => each === Infinity);
  const lumps = lumpsOf(bricks, sites, working);
  return { root, bricks, sites, fragments: fragmentsOf(bricks, lumps, maxCount, unbreakable) };
}
