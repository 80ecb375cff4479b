// One layer around the eye: its tiles, and the level at which each of their instances is drawn.
import { Vector3 } from 'three';
import type { Surface } from '../../query/surface.js';
import { SPOT_FLOATS } from '../../scatter/order.js';
import { enclosing, grown, OctreeReader, type SampleBox, touches } from '../../storage/octree.js';
import { Batch } from './batch.js';
import { clear } from './clearing.js';
import type { Plan } from './plan.js';
import { rankOf } from './pose.js';
import { Survey } from './survey.js';
import { HIDDEN, Tile } from './tile.js';

/** The share of a level's distance over which its instances give way. */
const HANDOVER = 0.25;
/** A tile's levels are chosen again when the eye has moved by this share of its distance. */
const SLACK = 0.04;
/** Work is counted in looks at an instance. Moving one between batches, or judging it by the edits, takes more. */
const MOVE_COST = 12;
const JUDGE_COST = 16;
/** The share of the ground that a batch first has room for, where a layer has a cover and where it has none. */
const [PATCHY, FULL] = [0.5, 1.1];

const meets = (a: SampleBox, b: SampleBox): boolean =>
  a.minX <= b.maxX && a.maxX >= b.minX && a.minY <= b.maxY && a.maxY >= b.minY && a.minZ <= b.maxZ && a.maxZ >= b.minZ;

const outside = (along: number, size: number): number => Math.max(-along, along - size, 0);

export class Stand {
  readonly batches: Batch[];
  readonly survey: Survey;
  private readonly tiles: Tile[] = [];
  private readonly byCell = new Map<number, Tile>();
  /** Those that an edit has touched. They go first. */
  private readonly edited = new Set<Tile>();
  /** Each level's distance, squared. */
  private readonly limits: Float64Array;
  /** In voxels: how far from an edit it can take an instance away. */
  private readonly margin: number;
  private readonly eye = new Vector3(NaN, NaN, NaN);
  private travelled = 0;
  private isMoving = false;
  private cursor = 0;
  /** Tiles in a row that were found up to date since anything changed. */
  private settled = 0;
  private reader = new OctreeReader(null);

  constructor(
    readonly plan: Plan,
    private readonly surface: Surface,
  ) {
    const { levels, rule } = plan;
    this.survey = new Survey(plan);
    this.limits = Float64Array.from(levels, ({ distance }) => distance ** 2);
    this.margin = Math.ceil((plan.stature * plan.scale[1]) / plan.voxelSize) + 2;
    this.batches = levels.map((level, i) => {
      const area = Math.PI * (this.limits[i] - (this.limits[i - 1] ?? 0)) * (1 - HANDOVER / 2) ** 2;
      // Only over a wide area do woods and clearings even out.
      return new Batch(
        plan,
        level,
        area * rule.density * (rule.cover && level.distance > 4 * plan.tileSize ? PATCHY : FULL),
      );
    });
  }

  get pending(): boolean {
    return !this.survey.isComplete || this.edited.size > 0 || this.settled < this.tiles.length;
  }

  follow(eye: Vector3): void {
    this.isMoving = !eye.equals(this.eye);
    if (!this.isMoving) return;
    this.travelled += eye.distanceTo(this.eye) || 0;
    this.eye.copy(eye);
    this.survey.follow(eye);
    this.settled = 0;
  }

  /** Takes a worker's answer for the first of these tiles. */
  receive(asked: Int32Array, harvest: Float32Array): void {
    const { survey, byCell, surface } = this;
    for (let i = 0, at = 0; at < harvest.length; i += 3) {
      const end = at + 1 + harvest[at] * SPOT_FLOATS;
      const cell = survey.cellOf(asked[i], asked[i + 1], asked[i + 2]);
      const former = byCell.get(cell);
      if (former) this.retire(former);
      survey.add(asked[i], asked[i + 1], asked[i + 2]);
      if (harvest[at] > 0) {
        const spots = harvest.subarray(at + 1, end);
        const tile = new Tile(asked[i], asked[i + 1], asked[i + 2], spots, this.plan.rule, surface.kernel);
        if (touches(surface.edits, grown(tile.box, this.margin))) tile.changed = tile.box;
        byCell.set(cell, tile);
        this.tiles.push(tile);
        this.settled = 0;
      }
      at = end;
    }
  }

  noteEdit(changed: SampleBox): void {
    const box = grown(changed, this.margin);
    for (const tile of this.tiles) {
      if (!meets(tile.box, box)) continue;
      tile.changed = tile.changed ? enclosing(tile.changed, box) : box;
      this.edited.add(tile);
    }
  }

  /** Each of these two returns what is left of the budget. */
  applyEdits(budget: number): number {
    let left = budget;
    if (this.edited.size === 0) return left;
    for (const tile of this.edited) {
      if (left <= 0) break;
      this.edited.delete(tile);
      left -= this.review(tile);
    }
    return left;
  }

  advance(budget: number): number {
    const { tiles, survey, travelled } = this;
    let left = budget;
    for (let looks = tiles.length - this.settled; looks > 0 && left > 0; looks--) {
      if (this.cursor >= tiles.length) this.cursor = 0;
      const tile = tiles[this.cursor];
      // At rest every tile catches up, so what is drawn does not depend on the way there.
      if (this.isMoving ? travelled >= tile.due : travelled !== tile.reviewed) {
        if (!tile.isRetired && !survey.keeps(tile.x, tile.y, tile.z)) this.retire(tile);
        left -= this.review(tile);
      }
      if (tile.isRetired && tile.shown === 0) {
        tiles[this.cursor] = tiles[tiles.length - 1];
        tiles.pop();
        this.settled = 0;
      } else {
        this.settled = travelled === tile.reviewed ? this.settled + 1 : 0;
        this.cursor++;
      }
    }
    return left;
  }

  private retire(tile: Tile): void {
    this.survey.forget(tile.x, tile.y, tile.z);
    this.byCell.delete(this.survey.cellOf(tile.x, tile.y, tile.z));
    tile.isRetired = true;
    tile.reviewed = -1;
    tile.due = 0;
    this.settled = 0;
  }

  /** Returns the work that it took. */
  private review(tile: Tile): number {
    const { plan, limits, batches } = this;
    const { spots, levels, cleared, origin } = tile;
    const x = this.eye.x - origin.x;
    const y = this.eye.y - origin.y;
    const z = this.eye.z - origin.z;
    const size = plan.tileSize;
    const gap = Math.sqrt(outside(x, size) ** 2 + outside(y, size) ** 2 + outside(z, size) ** 2);
    tile.reviewed = this.travelled;
    tile.due = this.travelled + SLACK * Math.max(gap, plan.levels[0].distance);
    // A spot can lie a cell outside its tile.
    if (tile.shown === 0 && (tile.isRetired || gap > plan.distance + size / 16)) return 1;

    let work = tile.count + this.judge(tile);
    for (let index = 0, at = 0; index < tile.count; index++, at += SPOT_FLOATS) {
      let level = HIDDEN;
      if (!cleared[index] && !tile.isRetired) {
        const share = 1 - HANDOVER * rankOf(tile, index);
        const squared = ((spots[at] - x) ** 2 + (spots[at + 1] - y) ** 2 + (spots[at + 2] - z) ** 2) / (share * share);
        for (let i = limits.length - 1; i >= 0 && squared < limits[i]; i--) level = i;
      }
      const before = levels[index];
      if (level === before) continue;
      if (before !== HIDDEN) batches[before].erase(tile.slots[index]);
      if (level !== HIDDEN) batches[level].insert(tile, index);
      tile.shown += Number(level !== HIDDEN) - Number(before !== HIDDEN);
      levels[index] = level;
      work += MOVE_COST;
    }
    return work;
  }

  private judge(tile: Tile): number {
    const { changed } = tile;
    if (!changed) return 0;
    tile.changed = null;
    if (this.reader.root !== this.surface.edits) this.reader = new OctreeReader(this.surface.edits);
    return tile.count + JUDGE_COST * clear(this.plan, tile, changed, this.reader);
  }
}
