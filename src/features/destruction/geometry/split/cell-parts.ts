// Divides the solid samples among Voronoi sites, and finds what is connected within each cell.
import { norm, squaredDistance, type Vec3 } from '../../../../base/maths/vector.js';
import { type Part, Parts } from '../../../../terrain/edit/detach/parts.js';
import { ALL, BLOCK_ROWS, blockKey, NONE, type Rows } from '../../../../terrain/edit/detach/rows.js';
import { cubeBox } from '../../../../volume/sample-box.js';
import { forEachSample, type SolidBlock, type SolidBlocks } from '../solids.js';

/** A connected set of solid samples within one Voronoi cell. */
export interface CellPart {
  /** The index of the cell's site. */
  readonly site: number;
  readonly part: Part;
}

/** The indices of the sites that can be the nearest to a solid sample of the block. */
function sitesNear({ box }: SolidBlock, sites: readonly Vec3[]): number[] {
  const [x, y, z] = [(box.minX + box.maxX) / 2, (box.minY + box.maxY) / 2, (box.minZ + box.maxZ) / 2];
  const squares = sites.map((site) => squaredDistance(site, x, y, z));
  const nearest = squares.indexOf(Math.min(...squares));
  const own = sites[nearest];
  const diameter = norm(box.maxX - box.minX, box.maxY - box.minY, box.maxZ - box.minZ);
  return sites.flatMap((site, i) =>
    squares[i] - squares[nearest] <= diameter * Math.sqrt(squaredDistance(site, own.x, own.y, own.z)) ? [i] : [],
  );
}

function nearestSite(sites: readonly Vec3[], among: readonly number[], x: number, y: number, z: number): number {
  let nearest = 0;
  let least = Infinity;
  for (const index of among) {
    const squared = squaredDistance(sites[index], x, y, z);
    if (squared >= least) continue;
    least = squared;
    nearest = index;
  }
  return nearest;
}

/** The block's solid samples, by their nearest site. */
function shareOut(solidBlock: SolidBlock, sites: readonly Vec3[]): Map<number, Rows> {
  const near = sites.length > 1 ? sitesNear(solidBlock, sites) : [0];
  if (near.length === 1) return new Map([[near[0], solidBlock.rows]]);
  const shares = new Map<number, Rows>();
  forEachSample(solidBlock.rows, (x, y, z, row) => {
    const site = nearestSite(sites, near, solidBlock.x + x, solidBlock.y + y, solidBlock.z + z);
    if (!shares.has(site)) shares.set(site, new Int32Array(BLOCK_ROWS));
    (shares.get(site) as Rows)[row] |= 1 << y;
  });
  return shares;
}

/** With fewer than two sites, the result is the model's connected parts. */
export function cellPartsOf(solidBlocks: SolidBlocks, sites: readonly Vec3[], working: () => void): CellPart[] {
  const cells = Array.from({ length: Math.max(sites.length, 1) }, () => new Map<SolidBlock | undefined, Rows>());
  for (const solidBlock of solidBlocks.values()) {
    working();
    for (const [site, rows] of shareOut(solidBlock, sites)) cells[site].set(solidBlock, rows);
  }
  return cells.flatMap((cell, site) => {
    const parts = new Parts((x, y, z) => cell.get(solidBlocks.get(blockKey(x, y, z))) ?? NONE, cubeBox(0, 0, 0, 1));
    for (const { x, y, z } of cell.keys() as Iterable<SolidBlock>) parts.touch(x, y, z, ALL);
    return parts.finish(working).map((part) => ({ site, part }));
  });
}
