// Divides the solid samples among Voronoi sites, and finds what is connected within each cell.
import { norm, type Vec3 } from '../../../../base/maths/vector.js';
import { type Part, Parts } from '../../../../terrain/edit/detach/parts.js';
import { ALL, BLOCK_ROWS, blockKey, NONE, type Rows } from '../../../../terrain/edit/detach/rows.js';
import { cubeBox } from '../../../../volume/sample-box.js';
import { type Brick, type Bricks, forEachSample } from '../solid-blocks.js';

export interface Lump {
  /** Index of its site. */
  readonly site: number;
  readonly part: Part;
}

export const squaredDistance = (site: Vec3, x: number, y: number, z: number): number =>
  (site.x - x) * (site.x - x) + (site.y - y) * (site.y - y) + (site.z - z) * (site.z - z);

/** The indices of the sites that can be the nearest to a solid sample of the brick. */
function sitesNear({ box }: Brick, sites: readonly Vec3[]): number[] {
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

/** The brick's samples, by their site. */
function shareOut(brick: Brick, sites: readonly Vec3[]): Map<number, Rows> {
  const near = sites.length > 1 ? sitesNear(brick, sites) : [0];
  if (near.length === 1) return new Map([[near[0], brick.rows]]);
  const shares = new Map<number, Rows>();
  forEachSample(brick.rows, (x, y, z, row) => {
    const site = nearestSite(sites, near, brick.x + x, brick.y + y, brick.z + z);
    if (!shares.has(site)) shares.set(site, new Int32Array(BLOCK_ROWS));
    (shares.get(site) as Rows)[row] |= 1 << y;
  });
  return shares;
}

/** With fewer than two sites, the lumps are the connected parts. */
export function lumpsOf(bricks: Bricks, sites: readonly Vec3[], working: () => void): Lump[] {
  const cells = Array.from({ length: Math.max(sites.length, 1) }, () => new Map<Brick | undefined, Rows>());
  for (const brick of bricks.values()) {
    working();
    for (const [site, rows] of shareOut(brick, sites)) cells[site].set(brick, rows);
  }
  return cells.flatMap((cell, site) => {
    const parts = new Parts((x, y, z) => cell.get(bricks.get(blockKey(x, y, z))) ?? NONE, cubeBox(0, 0, 0, 1));
    for (const { x, y, z } of cell.keys() as Iterable<Brick>) parts.touch(x, y, z, ALL);
    return parts.finish(working).map((part) => ({ site, part }));
  });
}
