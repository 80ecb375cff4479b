// Which slots are on show, and where their seams are. A slot is the place of one chunk, which may turn out empty.
import { each, type Pausing } from '../../base/threads/steps.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import type { Ring, Rings } from './rings.js';
import { octantOf, type SlotGroup, SlotGroups } from './slot-groups.js';
import type { Slot } from './slots.js';

/** The slots on show, indexed by LOD. */
export type Layout = readonly SlotGroups[];

/** The six faces, in the order of the seam bits. */
const FACES = [
  [-1, 0, 0],
  [1, 0, 0],
  [0, -1, 0],
  [0, 1, 0],
  [0, 0, -1],
  [0, 0, 1],
];

/** The distance from a coordinate to cube `index` of a row of cubes. */
const gap = (coordinate: number, index: number, side: number): number =>
  Math.max(index * side - coordinate, coordinate - (index + 1) * side, 0);

/**
 * Visits the cubes that a ball reaches, a vertical stack at a time, since a stack shares the part of the field that
 * ignores height.
 */
function* eachCube({ center, radius }: Ring, side: number, visit: (x: number, y: number, z: number) => void): Pausing {
  const first = (coordinate: number, reach: number): number => Math.floor((coordinate - reach) / side) | 0;
  for (let z = first(center.z, radius); z * side <= center.z + radius; z++) {
    for (let x = first(center.x, radius); x * side <= center.x + radius; x++) {
      const height = Math.sqrt(radius ** 2 - gap(center.x, x, side) ** 2 - gap(center.z, z, side) ** 2);
      for (let y = first(center.y, height); y * side <= center.y + height; y++) visit(x, y, z);
    }
    yield;
  }
}

/**
 * Adds the coarser groups around a group, since neighbours may differ by one LOD at most, across faces, edges and
 * corners.
 */
function surround({ x, y, z }: SlotGroup, coarser: SlotGroups): void {
  for (let i = 0; i < 8; i++)
    coarser.add(((x - 1) >> 1) + (i & 1), ((y - 1) >> 1) + ((i >> 1) & 1), ((z - 1) >> 1) + (i >> 2));
}

/** A bit for each face of a group that has no neighbour of its LOD. */
function openFaces(groups: SlotGroups, { x, y, z }: SlotGroup): number {
  let open = 0;
  for (let face = 0; face < 6; face++) {
    if (!groups.get(x + FACES[face][0], y + FACES[face][1], z + FACES[face][2])) open |= 1 << face;
  }
  return open;
}

/** Two groups that touch only along an edge would give it four triangles, so one of the cubes between is split too. */
function bridgeDiagonals(group: SlotGroup, groups: SlotGroups): void {
  let open = openFaces(groups, group);
  for (let a = 0; a < 4 && open !== 0; a++) {
    const [x, y, z] = [group.x + FACES[a][0], group.y + FACES[a][1], group.z + FACES[a][2]];
    for (let b = (a | 1) + 1; b < 6 && (open >> a) & 1; b++) {
      if (!((open >> b) & 1) || !groups.get(x + FACES[b][0], y + FACES[b][1], z + FACES[b][2])) continue;
      groups.add(x, y, z);
      open &= ~(1 << a);
    }
  }
}

/** Takes the group's own cube off the coarser LOD, and gives the cubes beside it their seams. */
function markSeams(group: SlotGroup, groups: SlotGroups, coarser: SlotGroups): void {
  const parent = coarser.get(group.x >> 1, group.y >> 1, group.z >> 1) as SlotGroup;
  parent.leaves &= ~(1 << octantOf(group.x, group.y, group.z));
  const open = openFaces(groups, group);
  for (let face = 0; open >> face; face++) {
    if (!((open >> face) & 1)) continue;
    const [x, y, z] = [group.x + FACES[face][0], group.y + FACES[face][1], group.z + FACES[face][2]];
    const neighbours = coarser.get(x >> 1, y >> 1, z >> 1) as SlotGroup;
    neighbours.seams ??= [0, 0, 0, 0, 0, 0, 0, 0];
    neighbours.seams[octantOf(x, y, z)] |= 1 << (face ^ 1);
  }
}

const reaches = ({ center, radius }: Ring, x: number, y: number, z: number, side: number): boolean =>
  gap(center.x, x, side) ** 2 + gap(center.y, y, side) ** 2 + gap(center.z, z, side) ** 2 <= radius ** 2;

/**
 * Hides the slots that no view reaches. A view that sees the group moves to the front, since it is likely to see the
 * next one too.
 */
function hideUnseen(group: SlotGroup, views: Ring[], side: number): void {
  const { x, y, z } = group;
  let unseen = group.leaves;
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
  group.leaves &= ~unseen;
}

const NONE = new SlotGroups();

const isSame = (before: readonly Ring[] | null, now: readonly Ring[]): boolean =>
  before?.length === now.length && now.every((ball, i) => ball === before[i]);

export interface LayoutPlan {
  readonly layout: Layout;
  /** About how many slots are left for later plans. */
  readonly deferred: number;
}

/** How much finer than what is shown a layout may be. Each layout on the way has chunks that the next throws away. */
const LODS_PER_STEP = 3;

/** The next layout on the way to what the viewers want. */
export function* planLayout(viewers: readonly Rings[], shown: Layout): Pausing<LayoutPlan> {
  const layout: SlotGroups[] = [];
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
    const groups = new SlotGroups();
    const deferredBefore = deferred;
    const add = (x: number, y: number, z: number): void => {
      let isDue = coarsest;
      for (let up = 0; up <= LODS_PER_STEP && !isDue; up++) isDue = !!shown[lod + up]?.get(x >> up, y >> up, z >> up);
      if (isDue) groups.add(x, y, z);
      else deferred += 8;
    };
    for (const ball of balls) yield* eachCube(ball, (2 * BLOCK_SIDE) << lod, add);
    if (deferred === deferredBefore) groups.plannedFor = inputs;
    yield* each(finer.all, (group) => surround(group, groups));
    if (!coarsest) yield* each(groups.all, (group) => bridgeDiagonals(group, groups));
    yield* each(finer.all, (group) => markSeams(group, finer, groups));
    yield* each(groups.all, (group) => hideUnseen(group, lastSeenFirst, BLOCK_SIDE << lod));
    layout.push(groups);
  }
  return { layout, deferred };
}

/** An octant's seams, or -1 if it is not on show. */
const stateOf = (group: SlotGroup | null | undefined, octant: number): number =>
  group && (group.leaves >> octant) & 1 ? (group.seams?.[octant] ?? 0) : -1;

export function slotIn(layout: Layout, lod: number, x: number, y: number, z: number): Slot | null {
  const seams = stateOf(layout[lod]?.get(x >> 1, y >> 1, z >> 1), octantOf(x, y, z));
  return seams < 0 ? null : { lod, x, y, z, seams };
}

/** Visits the slots of `layout` that `other` lacks, or has with other seams. */
export function* eachSlotOnlyIn(layout: Layout, other: Layout, visit: (slot: Slot) => void): Pausing {
  for (const [lod, groups] of layout.entries()) {
    if (groups === other[lod]) continue;
    yield* each(groups.all, (group) => {
      const counterpart = other[lod]?.get(group.x, group.y, group.z);
      if (counterpart?.leaves === group.leaves && counterpart.seams === group.seams) return;
      for (let octant = 0; octant < 8; octant++) {
        const seams = stateOf(group, octant);
        if (seams < 0 || seams === stateOf(counterpart, octant)) continue;
        const x = 2 * group.x + (octant & 1);
        const y = 2 * group.y + ((octant >> 1) & 1);
        visit({ lod, x, y, z: 2 * group.z + (octant >> 2), seams });
      }
    });
  }
}
