// Which slots are on show, and where their seams are. A slot is the place of one chunk, which may turn out empty.
import { BLOCK_SIDE } from '../../volume/block.js';
import type { Ball, Rings } from './rings.js';
import { Families, type Family, octantOf } from './slot-groups.js';
import type { Slot } from './slots.js';

/** By LOD. */
export type Layout = readonly Families[];

/** In the order of the seam bits. */
const FACES = [
  [-1, 0, 0],
  [1, 0, 0],
  [0, -1, 0],
  [0, 1, 0],
  [0, 0, -1],
  [0, 0, 1],
];

/** From a coordinate to cube `index` of a row of cubes. */
const gap = (coordinate: number, index: number, side: number): number =>
  Math.max(index * side - coordinate, coordinate - (index + 1) * side, 0);

/** Goes up each stack before the next, since a stack shares the part of the field that ignores height. */
function* eachCube({ center, radius }: Ball, side: number, visit: (x: number, y: number, z: number) => void): Pausing {
  const first = (coordinate: number, reach: number): number => Math.floor((coordinate - reach) / side) | 0;
  for (let z = first(center.z, radius); z * side <= center.z + radius; z++) {
    for (let x = first(center.x, radius); x * side <= center.x + radius; x++) {
      const height = Math.sqrt(radius ** 2 - gap(center.x, x, side) ** 2 - gap(center.z, z, side) ** 2);
      for (let y = first(center.y, height); y * side <= center.y + height; y++) visit(x, y, z);
    }
    yield;
  }
}

/** Neighbours may differ by one LOD at most, across faces, edges and corners. */
function surround({ x, y, z }: Family, coarser: Families): void {
  for (let i = 0; i < 8; i++)
    coarser.add(((x - 1) >> 1) + (i & 1), ((y - 1) >> 1) + ((i >> 1) & 1), ((z - 1) >> 1) + (i >> 2));
}

/** A bit for each face of a family that has no neighbour of its LOD. */
function openFaces(families: Families, { x, y, z }: Family): number {
  let open = 0;
  for (let face = 0; face < 6; face++) {
    if (!families.get(x + FACES[face][0], y + FACES[face][1], z + FACES[face][2])) open |= 1 << face;
  }
  return open;
}

/** Two families that touch only along an edge would give it four triangles, so one of the cubes between is split too. */
function bridgeDiagonals(family: Family, families: Families): void {
  let open = openFaces(families, family);
  for (let a = 0; a < 4 && open !== 0; a++) {
    const [x, y, z] = [family.x + FACES[a][0], family.y + FACES[a][1], family.z + FACES[a][2]];
    for (let b = (a | 1) + 1; b < 6 && (open >> a) & 1; b++) {
      if (!((open >> b) & 1) || !families.get(x + FACES[b][0], y + FACES[b][1], z + FACES[b][2])) continue;
      families.add(x, y, z);
      open &= ~(1 << a);
    }
  }
}

/** Takes the family's own cube off the coarser LOD, and gives the cubes beside it their seams. */
function markSeams(family: Family, families: Families, coarser: Families): void {
  const parent = coarser.get(family.x >> 1, family.y >> 1, family.z >> 1) as Family;
  parent.leaves &= ~(1 << octantOf(family.x, family.y, family.z));
  const open = openFaces(families, family);
  for (let face = 0; open >> face; face++) {
    if (!((open >> face) & 1)) continue;
    const [x, y, z] = [family.x + FACES[face][0], family.y + FACES[face][1], family.z + FACES[face][2]];
    const neighbours = coarser.get(x >> 1, y >> 1, z >> 1) as Family;
    neighbours.seams ??= [0, 0, 0, 0, 0, 0, 0, 0];
    neighbours.seams[octantOf(x, y, z)] |= 1 << (face ^ 1);
  }
}

const reaches = ({ center, radius }: Ball, x: number, y: number, z: number, side: number): boolean =>
  gap(center.x, x, side) ** 2 + gap(center.y, y, side) ** 2 + gap(center.z, z, side) ** 2 <= radius ** 2;

/** A view that sees the family moves to the front, since it is likely to see the next one too. */
function hideUnseen(family: Family, views: Ball[], side: number): void {
  const { x, y, z } = family;
  let unseen = family.leaves;
  for (let i = 0; i < views.length && unseen !== 0; i++) {
    const view = views[i];
    if (!reaches(view, x, y, z, 2 * side)) continue;
    for (let octant = 0; octant < 8; octant++) {
      if (reaches(view, 2 * x + (octant & 1), 2 * y + ((octant >> 1) & 1), 2 * z + (octant >> 2), side))
        unseen &= ~(1 << octant);
    }
    views[i] = views[0];
    views[0] = view;
  }
  family.leaves &= ~unseen;
}

const NONE = new Families();

const isSame = (before: readonly Ball[] | null, now: readonly Ball[]): boolean =>
  before?.length === now.length && now.every((ball, i) => ball === before[i]);

export interface LayoutPlan {
  readonly layout: Layout;
  /** About how many slots are left for later plans. */
  readonly deferred: number;
}

/** The next layout on the way to what the viewers want. It is at most one LOD finer than what is shown. */
export function* planLayout(viewers: readonly Rings[], shown: Layout): Pausing<LayoutPlan> {
  const layout: Families[] = [];
  const lodCount = Math.max(0, ...viewers.map((rings) => rings.length));
  const views = viewers.map((rings) => rings[rings.length - 1]);
  const lastSeenFirst = [...views];
  let deferred = 0;
  for (let lod = 0; lod < lodCount; lod++) {
    const coarsest = lod === lodCount - 1;
    const finer = layout[lod - 1] ?? NONE;
    const balls = viewers.map((rings) => rings[Math.min(lod, rings.length - 1)]);
    const inputs = [...balls, ...views];
    // A viewer's move mostly changes only its finest rings.
    if (
      lodCount === shown.length &&
      isSame(shown[lod].plannedFor, inputs) &&
      finer.hasCubesOf(shown[lod - 1] ?? NONE)
    ) {
      layout.push(shown[lod]);
      continue;
    }
    const families = new Families();
    const deferredBefore = deferred;
    const add = (x: number, y: number, z: number): void => {
      if (coarsest || shown[lod + 1]?.get(x >> 1, y >> 1, z >> 1) || shown[lod]?.get(x, y, z)) families.add(x, y, z);
      else deferred += 8;
    };
    for (const ball of balls) yield* eachCube(ball, (2 * BLOCK_SIDE) << lod, add);
    if (deferred === deferredBefore) families.plannedFor = inputs;
    yield* each(finer.all, (family) => surround(family, families));
    if (!coarsest) yield* each(families.all, (family) => bridgeDiagonals(family, families));
    yield* each(finer.all, (family) => markSeams(family, finer, families));
    yield* each(families.all, (family) => hideUnseen(family, lastSeenFirst, BLOCK_SIDE << lod));
    layout.push(families);
  }
  return { layout, deferred };
}

/** An octant's seams, or -1 if it is not on show. */
const stateOf = (family: Family | null | undefined, octant: number): number =>
  family && (family.leaves >> octant) & 1 ? (family.seams?.[octant] ?? 0) : -1;

export function slotIn(layout: Layout, lod: number, x: number, y: number, z: number): Slot | null {
  const seams = stateOf(layout[lod]?.get(x >> 1, y >> 1, z >> 1), octantOf(x, y, z));
  return seams < 0 ? null : { lod, x, y, z, seams };
}

/** Visits the slots of `layout` that `other` lacks, or has with other seams. */
export function* eachSlotOnlyIn(layout: Layout, other: Layout, visit: (slot: Slot) => void): Pausing {
  for (const [lod, families] of layout.entries()) {
    if (families === other[lod]) continue;
    yield* each(families.all, (family) => {
      const twin = other[lod]?.get(family.x, family.y, family.z);
      if (twin?.leaves === family.leaves && twin.seams === family.seams) return;
      for (let octant = 0; octant < 8; octant++) {
        const seams = stateOf(family, octant);
        if (seams < 0 || seams === stateOf(twin, octant)) continue;
        const x = 2 * family.x + (octant & 1);
        const y = 2 * family.y + ((octant >> 1) & 1);
        visit({ lod, x, y, z: 2 * family.z + (octant >> 2), seams });
      }
    });
  }
}

/** Planning pauses at every yield, so that a large plan does not hold up a frame. */
export type Pausing<Result = void> = Generator<void, Result, void>;
const ITEMS_PER_PAUSE = 128;

/** Also visits the items that are added meanwhile. */
export function* each<Item>(items: readonly Item[], visit: (item: Item) => void): Pausing {
  for (let i = 0; i < items.length; i++) {
    visit(items[i]);
    if (i % ITEMS_PER_PAUSE === 0) yield;
  }
}
