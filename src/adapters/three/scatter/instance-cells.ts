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

interface FoundCells {
  count: number;
  indices: Int32Array;
  /** By a cell's index: 1 if it would be found with no margin too. */
  isInside: Uint8Array;
}

const found: FoundCells = { count: 0, indices: new Int32Array(0), isInside: new Uint8Array(0) };

/** The cells that have instances. A cell's bounds hold every instance that it ever had. */
export class InstanceCells {
  readonly list: Cell[] = [];
  private readonly byKey = new Map<number, Cell>();
  private bounds = new Float64Array(64 * STRIDE);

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

  /**
   * Lists the cells that lie at most `margin` metres outside a frustum, whose planes are measured from `origin`. The
   * result lasts until the next call, on any instance.
   */
  findWithin(frustum: Planes, origin: Vec3, margin: number): FoundCells {
    const { bounds } = this;
    let count = this.list.length;
    if (found.indices.length < count) {
      found.indices = new Int32Array(2 * count);
      found.isInside = new Uint8Array(2 * count);
    }
    const { indices, isInside } = found;
    for (let index = 0; index < count; index++) indices[index] = index;
    isInside.fill(1, 0, count);
    // Plane by plane, so that the choice of corner is made once for all the cells.
    for (let i = 0; i < frustum.length; i += 4) {
      const x = frustum[i];
      const y = frustum[i + 1];
      const z = frustum[i + 2];
      const constant = frustum[i + 3] - x * origin.x - y * origin.y - z * origin.z;
      const atX = x > 0 ? 3 : 0;
      const atY = y > 0 ? 4 : 1;
      const atZ = z > 0 ? 5 : 2;
      let kept = 0;
      for (let next = 0; next < count; next++) {
        const index = indices[next];
        const at = STRIDE * index;
        const depth = x * bounds[at + atX] + y * bounds[at + atY] + z * bounds[at + atZ] + constant;
        indices[kept] = index;
        kept += Number(depth >= -margin);
        isInside[index] &= Number(depth >= 0);
      }
      count = kept;
    }
    found.count = count;
    return found;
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
