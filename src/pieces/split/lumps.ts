// Divides the solid samples among Voronoi sites, and finds what is 6-connected within each cell. It works on runs of
// samples along x, and takes a block that is solid and within one cell as a single run.
import { norm, type Vec3 } from '../../core/geometry.js';
import { blockKey } from '../../edit/support/rows.js';
import { BLOCK_SAMPLES, BLOCK_SIDE, materialIn } from '../../storage/block.js';
import { type Brick, type Bricks, countBits, FULL, FULL_ROW, ROWS } from '../bricks.js';

export interface Lump {
  /** Index of its site. */
  readonly site: number;
  count: number;
  /** Its samples. Where it has all of a brick's, these are the brick's own rows. */
  readonly rows: Map<Brick, Uint16Array>;
  /** The faces of samples that it shares with each neighbour. Infinity where unbreakable material joins them. */
  readonly contacts: Map<Lump, number>;
}

/** The runs of row r are from starts[r] up to starts[r + 1]. A number is the one run of every row. */
type Starts = Int32Array | number;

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
    squares[i] - squares[nearest] <= diameter * norm(site.x - own.x, site.y - own.y, site.z - own.z) ? [i] : [],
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

class Runs {
  private readonly masks: number[] = [];
  /** Twice the site, plus 1 for unbreakable material. */
  private readonly kinds: number[] = [];
  private readonly parents: number[] = [];
  /** Two runs of different cells, and the faces between them. */
  private readonly meetings: number[] = [];
  private readonly starts = new Map<Brick, Starts>();

  constructor(
    private readonly bricks: Bricks,
    private readonly sites: readonly Vec3[],
    private readonly unbreakable: readonly boolean[] | null,
  ) {}

  add(brick: Brick): void {
    const own = this.listRuns(brick);
    this.starts.set(brick, own);
    const { x, y, z } = brick;
    const [west, below, north] = [blockKey(x - 1, y, z), blockKey(x, y - 1, z), blockKey(x, y, z - 1)].map((key) =>
      this.starts.get(this.bricks.get(key) as Brick),
    );
    for (let row = 0; row < ROWS; row++) {
      if (brick.rows[row] === 0) continue;
      this.linkRows(own, row, west, row, BLOCK_SIDE - 1);
      this.linkRows(own, row, row & 15 ? own : below, (row & 0xf0) | ((row - 1) & 15), 0);
      this.linkRows(own, row, row >> 4 ? own : north, (row - BLOCK_SIDE) & 0xff, 0);
    }
  }

  lumps(): Lump[] {
    const lumps = new Map<number, Lump>();
    const lumpOf = (run: number): Lump => {
      const root = this.find(run);
      if (!lumps.has(root)) {
        lumps.set(root, { site: this.kinds[root] >> 1, count: 0, rows: new Map(), contacts: new Map() });
      }
      return lumps.get(root) as Lump;
    };
    for (const [brick, starts] of this.starts) {
      if (typeof starts !== 'number') this.shareOut(brick, starts, lumpOf);
      else {
        lumpOf(starts).rows.set(brick, FULL);
        lumpOf(starts).count += BLOCK_SAMPLES;
      }
    }
    const { meetings } = this;
    for (let i = 0; i < meetings.length; i += 3) {
      const [a, b] = [lumpOf(meetings[i]), lumpOf(meetings[i + 1])];
      const faces = (a.contacts.get(b) ?? 0) + meetings[i + 2];
      a.contacts.set(b, faces);
      b.contacts.set(a, faces);
    }
    return [...lumps.values()];
  }

  private shareOut(brick: Brick, starts: Int32Array, lumpOf: (run: number) => Lump): void {
    const owners: Lump[] = [];
    let [root, lump, rows] = [-1, null as Lump | null, FULL];
    for (let row = 0; row < ROWS; row++) {
      for (let run = starts[row]; run < starts[row + 1]; run++) {
        if (!lump || this.find(run) !== root) {
          root = this.find(run);
          lump = lumpOf(run);
          if (!lump.rows.has(brick)) owners.push(lump);
          rows = (lump.rows.get(brick) as typeof FULL) ?? new Uint16Array(ROWS);
          lump.rows.set(brick, rows);
        }
        rows[row] |= this.masks[run];
        lump.count += countBits(this.masks[run]);
      }
    }
    if (owners.length === 1) owners[0].rows.set(brick, brick.rows);
  }

  private listRuns(brick: Brick): Starts {
    const { masks, kinds, sites, unbreakable } = this;
    const { rows, block } = brick;
    const near = sites.length > 1 ? sitesNear(brick, sites) : [0];
    const hardAt = (index: number): number => (unbreakable?.[materialIn(block, index)] ? 1 : 0);
    if (rows === FULL && near.length === 1 && (!unbreakable || typeof block.materials === 'number')) {
      return this.addRun(FULL_ROW, 2 * near[0] + hardAt(0));
    }
    const starts = new Int32Array(ROWS + 1).fill(masks.length);
    for (let row = 0; row < ROWS; row++) {
      const bits = rows[row];
      for (let x = 0; bits >> x; x++) {
        if (((bits >> x) & 1) === 0) continue;
        const site =
          near.length > 1 ? nearestSite(sites, near, brick.x + x, brick.y + (row & 15), brick.z + (row >> 4)) : near[0];
        const kind = 2 * site + hardAt(row * BLOCK_SIDE + x);
        const last = masks.length - 1;
        const follows = ((bits << 1) >> x) & 1;
        if (follows && kinds[last] === kind) masks[last] |= 1 << x;
        else this.addRun(1 << x, kind);
        if (follows && kinds[last] !== kind) this.link(last, last + 1, 1);
      }
      starts[row + 1] = masks.length;
    }
    return starts;
  }

  private addRun(mask: number, kind: number): number {
    this.masks.push(mask);
    this.kinds.push(kind);
    return this.parents.push(this.parents.length) - 1;
  }

  /** The other row is first moved down by `shift` samples. */
  private linkRows(own: Starts, row: number, other: Starts | undefined, otherRow: number, shift: number): void {
    if (other === undefined) return;
    const end = typeof own === 'number' ? own + 1 : own[row + 1];
    const otherEnd = typeof other === 'number' ? other + 1 : other[otherRow + 1];
    for (let a = typeof own === 'number' ? own : own[row]; a < end; a++) {
      for (let b = typeof other === 'number' ? other : other[otherRow]; b < otherEnd; b++) {
        const shared = this.masks[a] & (this.masks[b] >> shift);
        if (shared) this.link(a, b, shared);
      }
    }
  }

  private link(a: number, b: number, shared: number): void {
    const { kinds } = this;
    if (kinds[a] >> 1 === kinds[b] >> 1) this.parents[this.find(a)] = this.find(b);
    else this.meetings.push(a, b, kinds[a] & kinds[b] & 1 ? Infinity : countBits(shared));
  }

  private find(start: number): number {
    const { parents } = this;
    let run = start;
    while (parents[run] !== run) {
      parents[run] = parents[parents[run]];
      run = parents[run];
    }
    return run;
  }
}

/** With fewer than two sites, the lumps are the connected parts. `unbreakable` goes by material index. */
export function lumpsOf(
  bricks: Bricks,
  sites: readonly Vec3[],
  unbreakable: readonly boolean[] | null,
  working: () => void,
): Lump[] {
  const runs = new Runs(bricks, sites, unbreakable);
  for (const brick of bricks.values()) {
    working();
    runs.add(brick);
  }
  return runs.lumps();
}
