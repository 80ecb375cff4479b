// Groups a batch's instances by the cubes of a grid, so that culling costs the same however many there are.
import type { Vec3 } from '../../../base/maths/vector.js';
import type { Planes } from '../local-frustum.js';

/** Numbers for each cell's bounds: the least corner, then the greatest. */
const STRIDE = 6;
/** A key holds this many bits of each coordinate. Cubes that share a key are only culled less well. */
const KEY_BITS = 10;
const KEY_MASK = (1 << KEY_BITS) - 1;

export interface Cell {
  readonly key: number;
  /** Its place in the list of cells. */
  index: number;
  /** Those of its instances. */
  readonly slots: number[];
  /** The part of the batch that holds them. */
  zone: number;
  /** The frames until which it is wanted in the first zone, and in the first two. */
  narrowUntil: number;
  wideUntil: number;
}

/** The cells that have instances. A cell's bounds hold every instance that it ever had. */
export class InstanceCells {
  readonly list: Cell[] = [];
  private readonly byKey = new Map<number, Cell>();
  private bounds = new Float64Array(64 * STRIDE);
  private readonly planes: Planes = new Float64Array(24);

  /** `side` is in metres. */
  constructor(private readonly side: number) {}

  /** Returns the cell of a point, which is made if there is none, and grows its bounds by `reach` around the point. */
  include(point: Vec3, reach: Vec3): Cell {
    const { x, y, z } = point;
    const { side } = this;
    const column = ((Math.floor(x / side) & KEY_MASK) << KEY_BITS) | (Math.floor(z / side) & KEY_MASK);
    const key = (column << KEY_BITS) | (Math.floor(y / side) & KEY_MASK);
    const cell = this.byKey.get(key) ?? this.create(key);
    const { bounds } = this;
    const at = STRIDE * cell.index;
    bounds[at] = Math.min(bounds[at], x - reach.x);
    bounds[at + 1] = Math.min(bounds[at + 1], y - reach.y);
    bounds[at + 2] = Math.min(bounds[at + 2], z - reach.z);
    bounds[at + 3] = Math.max(bounds[at + 3], x + reach.x);
    bounds[at + 4] = Math.max(bounds[at + 4], y + reach.y);
    bounds[at + 5] = Math.max(bounds[at + 5], z + reach.z);
    return cell;
  }

  delete({ key, index }: Cell): void {
    const last = this.list.pop() as Cell;
    this.byKey.delete(key);
    if (last.index === index) return;
    this.bounds.copyWithin(STRIDE * index, STRIDE * last.index, STRIDE * (last.index + 1));
    this.list[index] = last;
    last.index = index;
  }

  /** Sets the frustum for `isWithin`. Its planes are measured from `origin`. */
  aim(frustum: Planes, { x, y, z }: Vec3): void {
    const { planes } = this;
    planes.set(frustum);
    for (let i = 0; i < planes.length; i += 4) planes[i + 3] -= planes[i] * x + planes[i + 1] * y + planes[i + 2] * z;
  }

  /** False only if a cell lies more than `margin` metres outside the frustum. */
  isWithin(index: number, margin: number): boolean {
    const { bounds, planes } = this;
    const at = STRIDE * index;
    for (let i = 0; i < planes.length; i += 4) {
      const x = planes[i] * bounds[planes[i] > 0 ? at + 3 : at];
      const y = planes[i + 1] * bounds[planes[i + 1] > 0 ? at + 4 : at + 1];
      const z = planes[i + 2] * bounds[planes[i + 2] > 0 ? at + 5 : at + 2];
      if (x + y + z + planes[i + 3] + margin < 0) return false;
    }
    return true;
  }

  private create(key: number): Cell {
    const cell = { key, index: this.list.length, slots: [], zone: 0, narrowUntil: 0, wideUntil: 0 };
    const at = STRIDE * cell.index;
    if (at === this.bounds.length) {
      const larger = new Float64Array(2 * at);
      larger.set(this.bounds);
      this.bounds = larger;
    }
    this.bounds.fill(Infinity, at, at + 3).fill(-Infinity, at + 3, at + STRIDE);
    this.byKey.set(key, cell);
    this.list.push(cell);
    return cell;
  }
}
