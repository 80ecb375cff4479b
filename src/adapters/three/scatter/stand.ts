// One layer around the eye: its tiles, and the level at which each of their instances is drawn.
import { Vector3 } from 'three';
import { SPOT_FLOATS } from '../../../features/scatter/protocol.js';
import type { Surface } from '../../../terrain/query/surface.js';
import { OctreeReader, touches } from '../../../volume/octree.js';
import { enclosing, grown, type SampleBox } from '../../../volume/sample-box.js';
import { clear } from './clearing.js';
import { InstanceBatch } from './instance-batch.js';
import { chooseLevels, HANDOVER, MIXED, sharedLevel } from './levels.js';
import type { Plan } from './plan.js';
import { Survey } from './survey.js';
import { HIDDEN, OVERHANG, Tile } from './tile.js';

/** A tile's levels are chosen again when the eye has moved by this share of its distance. */
const SLACK = 0.07;
/** Work is counted in looks at an instance. Moving one between batches, or judging it by the edits, takes more. */
const MOVE_COST = 16;
const JUDGE_COST = 16;
/** The share of the ground that a batch first has room for, where a layer has a cover and where it has none. */
const [PATCHY, FULL] = [0.5, 1.1];

const meets = (a: SampleBox, b: SampleBox): boolean =>
  a.minX <= b.maxX && a.maxX >= b.minX && a.minY <= b.maxY && a.maxY >= b.minY && a.minZ <= b.maxZ && a.maxZ >= b.minZ;

const from = new Vector3();

/** The distance from a point to the nearest (-1) or the farthest (1) point of a cube whose corner is the origin. */
function span({ x, y, z }: Vector3, side: number, which: number): number {
  const half = side / 2;
  const alongX = Math.max(0, Math.abs(x - half) + which * half);
  const alongY = Math.max(0, Math.abs(y - half) + which * half);
  const alongZ = Math.max(0, Math.abs(z - half) + which * half);
  return Math.sqrt(alongX * alongX + alongY * alongY + alongZ * alongZ);
}

export class Stand {
  readonly batches: InstanceBatch[];
  readonly survey: Survey;
  private readonly tiles: Tile[] = [];
  /** For each tile, the travel at which it is next reviewed. Most are not due, and are then never read. */
  private readonly dues: number[] = [];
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
      return new InstanceBatch(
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
        this.dues.push(0);
        this.settled = 0;
      }
      at = end;
    }
  }

  noteEdit(changed: readonly SampleBox[]): void {
    // A cell's corner is a voxel from its instances. Further off, an edit matters only from above.
    const boxes = changed.map((box) =>
      this.plan.rule.center ? grown(box, this.margin) : { ...grown(box, 1), minY: box.minY - this.margin },
    );
    const whole = boxes.reduce(enclosing);
    for (const tile of this.tiles) {
      if (!meets(tile.box, whole)) continue;
      // A piece that was cut loose spans much ground that it leaves alone.
      for (const box of boxes) {
        if (!meets(tile.box, box)) continue;
        tile.changed = tile.changed ? enclosing(tile.changed, box) : box;
        this.edited.add(tile);
      }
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
    const { tiles, dues, travelled, isMoving } = this;
    let left = budget;
    for (let looks = tiles.length - this.settled; looks > 0 && left > 0; looks--) {
      if (this.cursor >= tiles.length) this.cursor = 0;
      const at = this.cursor++;
      if (isMoving && travelled < dues[at]) continue;
      const tile = tiles[at];
      // At rest every tile catches up, so what is drawn does not depend on the way there.
      if (travelled !== tile.reviewed) {
        if (!tile.isRetired && !this.survey.keeps(tile.x, tile.y, tile.z)) this.retire(tile);
        left -= this.review(tile);
        dues[at] = travelled + tile.slack;
      }
      if (tile.isRetired) this.drop(at);
      else if (!isMoving) this.settled++;
    }
    return left;
  }

  private drop(at: number): void {
    const { tiles, dues } = this;
    tiles[at] = tiles[tiles.length - 1];
    dues[at] = dues[dues.length - 1];
    tiles.pop();
    dues.pop();
    this.cursor = at;
    this.settled = 0;
  }

  private retire(tile: Tile): void {
    this.survey.forget(tile.x, tile.y, tile.z);
    this.byCell.delete(this.survey.cellOf(tile.x, tile.y, tile.z));
    tile.isRetired = true;
    tile.reviewed = -1;
    this.settled = 0;
  }

  /** Returns the work that it took. */
  private review(tile: Tile): number {
    const { plan, limits, batches } = this;
    from.subVectors(this.eye, tile.origin);
    const margin = plan.tileSize * OVERHANG;
    const nearest = Math.max(0, span(from, plan.tileSize, -1) - margin);
    tile.reviewed = this.travelled;
    tile.slack = SLACK * Math.max(nearest, plan.levels[0].distance);
    const shared = tile.isRetired ? HIDDEN : sharedLevel(limits, nearest, span(from, plan.tileSize, 1) + margin);
    if (shared !== MIXED && shared === tile.shared && (shared === HIDDEN || !tile.changed)) return 1;
    tile.shared = shared;
    const judging = shared === HIDDEN ? 0 : this.judge(tile);
    return judging + tile.count + MOVE_COST * chooseLevels(tile, from, limits, batches);
  }

  private judge(tile: Tile): number {
    const { changed } = tile;
    if (!changed) return 0;
    tile.changed = null;
    if (this.reader.root !== this.surface.edits) this.reader = new OctreeReader(this.surface.edits);
    return tile.count / 2 + JUDGE_COST * clear(this.plan, tile, changed, this.reader);
  }
}
