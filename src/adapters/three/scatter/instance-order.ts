// Culls the instances of one draw. A renderer can only leave out the last of them, so those that recent passes saw are
// kept first. The order only saves work: a pass always draws up to the last zone in which it sees a cell.
import type { Vec3 } from '../../../base/maths/vector.js';
import type { Planes } from '../local-frustum.js';
import { type Cell, InstanceCells } from './instance-cells.js';

/** The zones, in order: what narrow passes such as small shadow maps see, what wide ones see, and the rest. */
const [NARROW, WIDE, UNSEEN] = [0, 1, 2];
/** The greatest share of the instances that a narrow pass sees, and a wide one. A pass that sees more asks for nothing. */
const [NARROW_SHARE, WIDE_SHARE] = [0.2, 0.7];
/** How many cells lie between the eye and the end of the level. */
const CELLS_IN_REACH = 6;
/** In cells: a pass also asks for what lies this far outside its frustum, so that it is in place when the camera turns. */
const MARGIN = 1 / 3;
/** How many frames a cell keeps its zone. It outlasts the pauses of shadow maps that are not drawn in every frame. */
const KEPT_FRAMES = 10;

/** How many instances are tested one by one before a pass is taken to see some. A draw costs as much as this many. */
const MAX_TESTED = 600;
/** Cells wait to move back until they hold this share of the instances, or the batch is to be uploaded anyway. */
const UNTIDY_SHARE = 0.05;

/** A reused list of the indices of cells. */
const movingBack: number[] = [];

export interface Instances {
  /** Makes the instances in two slots change places. */
  exchange(a: number, b: number): void;
  /** False only if an instance lies outside the frustum. */
  isWithin(slot: number, frustum: Planes): boolean;
}

export class InstanceOrder {
  /** The slot after the last of each zone. */
  private readonly ends = [0, 0, 0];
  private readonly cells: InstanceCells;
  private readonly margin: number;
  /** For each slot: its cell, and its place in that cell's `slots`. */
  private readonly cellOf: Cell[] = [];
  private readonly placeOf: number[] = [];
  private frame = 0;

  /** `distance` is the level's, in metres. */
  constructor(
    distance: number,
    private readonly instances: Instances,
  ) {
    this.cells = new InstanceCells(distance / CELLS_IN_REACH);
    this.margin = (MARGIN * distance) / CELLS_IN_REACH;
  }

  get count(): number {
    return this.ends[UNSEEN];
  }

  /** Takes in an instance that was put in the first free slot. It extends by `reach` to each side of `middle`. */
  add(middle: Vec3, reach: Vec3): void {
    const cell = this.cells.include(middle, reach);
    if (cell.slots.length === 0) {
      // Most new cells appear ahead of the camera, and one among the unseen would have the whole batch drawn.
      cell.zone = WIDE;
      cell.wideUntil = this.frame + 1;
    }
    const slot = this.ends[UNSEEN]++;
    this.cellOf[slot] = cell;
    this.placeOf[slot] = cell.slots.push(slot) - 1;
    this.shift(slot, UNSEEN, cell.zone);
  }

  /** Moves an instance to the last slot, and forgets it. */
  remove(slot: number): void {
    const { cellOf, placeOf } = this;
    const cell = cellOf[slot];
    const last = this.ends[UNSEEN] - 1;
    this.swap(this.shift(slot, cell.zone, UNSEEN), last);
    this.ends[UNSEEN] = last;
    const moved = cell.slots.pop() as number;
    if (moved !== last) {
      placeOf[moved] = placeOf[last];
      cell.slots[placeOf[last]] = moved;
    }
    if (cell.slots.length === 0) this.cells.delete(cell);
  }

  /** Here and below, the frustum is measured from `origin`. */
  intersects(frustum: Planes, origin: Vec3): boolean {
    const { cells, instances } = this;
    const { count, indices } = cells.findWithin(frustum, origin, 0);
    // The large cells of a far level reach into a small shadow map, but their instances seldom do.
    for (let i = 0, tested = 0; i < count; i++) {
      for (const slot of cells.list[indices[i]].slots) {
        if (++tested > MAX_TESTED || instances.isWithin(slot, frustum)) return true;
      }
    }
    return false;
  }

  /** Returns how many instances a pass must draw, and notes which cells it wants first. */
  countFor(frustum: Planes, origin: Vec3): number {
    const { cells, ends, margin } = this;
    const { list } = cells;
    let lastZone = -1;
    let wanted = 0;
    const { count, indices, isInside } = cells.findWithin(frustum, origin, margin);
    for (let i = 0; i < count; i++) {
      const cell = list[indices[i]];
      wanted += cell.slots.length;
      if (cell.zone > lastZone && isInside[indices[i]]) lastZone = cell.zone;
    }
    const until = this.frame + KEPT_FRAMES;
    for (let i = 0; i < count; i++) {
      if (wanted <= NARROW_SHARE * ends[UNSEEN]) list[indices[i]].narrowUntil = until;
      if (wanted <= WIDE_SHARE * ends[UNSEEN]) list[indices[i]].wideUntil = until;
    }
    return lastZone < 0 ? 0 : ends[lastZone];
  }

  /**
   * Call it after each frame that was drawn. It moves cells to the zones in which they are wanted until `budget`
   * instances have moved, and returns what is left of that.
   */
  advance(budget: number, hasChanged: boolean): number {
    const { list } = this.cells;
    let left = budget;
    let found = 0;
    let untidy = 0;
    this.frame++;
    for (let index = 0; index < list.length && left > 0; index++) {
      const cell = list[index];
      const zone = this.wantedZone(cell);
      if (zone < cell.zone) left -= this.move(cell, zone);
      else if (zone > cell.zone) {
        movingBack[found++] = index;
        untidy += cell.slots.length;
      }
    }
    if (!hasChanged && left === budget && untidy < UNTIDY_SHARE * this.count) return left;
    // Cells move back last, because one that is too far back costs more than one that is too far forward.
    for (let i = 0; i < found && left > 0; i++)
      left -= this.move(list[movingBack[i]], this.wantedZone(list[movingBack[i]]));
    return left;
  }

  private wantedZone({ narrowUntil, wideUntil }: Cell): number {
    if (narrowUntil >= this.frame) return NARROW;
    return wideUntil >= this.frame ? WIDE : UNSEEN;
  }

  /** Returns the number of instances moved. */
  private move(cell: Cell, zone: number): number {
    const { slots } = cell;
    for (let i = 0; i < slots.length; i++) this.shift(slots[i], cell.zone, zone);
    cell.zone = zone;
    return slots.length;
  }

  /** Takes an instance to another zone, by one swap at each border, and returns its new slot. */
  private shift(slot: number, from: number, to: number): number {
    let at = slot;
    for (let zone = from; zone < to; zone++) at = this.swap(at, --this.ends[zone]);
    for (let zone = from; zone > to; zone--) at = this.swap(at, this.ends[zone - 1]++);
    return at;
  }

  /** Returns `b`. */
  private swap(a: number, b: number): number {
    if (a === b) return b;
    const { cellOf, placeOf } = this;
    const cell = cellOf[a];
    const place = placeOf[a];
    this.seat(a, cellOf[b], placeOf[b]);
    this.seat(b, cell, place);
    this.instances.exchange(a, b);
    return b;
  }

  private seat(slot: number, cell: Cell, place: number): void {
    this.cellOf[slot] = cell;
    this.placeOf[slot] = place;
    cell.slots[place] = slot;
  }
}
