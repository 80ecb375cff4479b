// Which slots are on show, and where their seams are. A slot is the place of one chunk, which may turn out empty.
import { BLOCK_SIDE } from '../storage/block.js';
import { Families, type Family, octantOf } from './families.js';
import type { Ball, Rings } from './rings.js';

/** By LOD. */
export type Layout = readonly Families[];

/** Its coordinates count slots of its LOD. */
export interface Slot {
  readonly lod: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** Bit 2 × axis is set if the neighbour on the low side of that axis is finer; the next bit, on the high side. */
  readonly seams: number;
}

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
function forEachCube({ center, radius }: Ball, side: number, visit: (x: number, y: number, z: number) => void): void {
  const first = (coordinate: number, reach: number): number => Math.floor((coordinate - reach) / side) | 0;
  for (let z = first(center.z, radius); z * side <= center.z + radius; z++) {
    for (let x = first(center.x, radius); x * side <= center.x + radius; x++) {
      const height = Math.sqrt(radius ** 2 - gap(center.x, x, side) ** 2 - gap(center.z, z, side) ** 2);
      for (let y = first(center.y, height); y * side <= center.y + height; y++) visit(x, y, z);
    }
  }
}

/** Neighbours may differ by one LOD at most, across faces, edges and corners. */
function surround(finer: Families, families: Families): void {
  for (const { x, y, z } of finer.all) {
    for (let i = 0; i < 8; i++)
      families.add(((x - 1) >> 1) + (i & 1), ((y - 1) >> 1) + ((i >> 1) & 1), ((z - 1) >> 1) + (i >> 2));
  }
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
function bridgeDiagonals(families: Families): void {
  // The list grows meanwhile, so the new families are checked as well.
  for (const family of families.all) {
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
}

function markSeams(finer: Families, families: Families): void {
  for (const family of finer.all) {
    const parent = families.get(family.x >> 1, family.y >> 1, family.z >> 1) as Family;
    parent.leaves &= ~(1 << octantOf(family.x, family.y, family.z));
    const open = openFaces(finer, family);
    for (let face = 0; open >> face; face++) {
      if (!((open >> face) & 1)) continue;
      const [x, y, z] = [family.x + FACES[face][0], family.y + FACES[face][1], family.z + FACES[face][2]];
      const neighbours = families.get(x >> 1, y >> 1, z >> 1) as Family;
      neighbours.seams ??= [0, 0, 0, 0, 0, 0, 0, 0];
      neighbours.seams[octantOf(x, y, z)] |= 1 << (face ^ 1);
    }
  }
}

function hideBeyond(views: readonly Ball[], families: Families, side: number): void {
  for (const family of families.all) {
    let seen = 0;
    for (const { center, radius } of views) {
      for (let octant = 0; octant < 8; octant++) {
        const x = gap(center.x, 2 * family.x + (octant & 1), side);
        const y = gap(center.y, 2 * family.y + ((octant >> 1) & 1), side);
        const z = gap(center.z, 2 * family.z + (octant >> 2), side);
        if (x * x + y * y + z * z <= radius * radius) seen |= 1 << octant;
      }
    }
    family.leaves &= seen;
  }
}

export interface Plan {
  readonly layout: Layout;
  /** About how many slots are left for later plans. */
  readonly deferred: number;
}

/** The next layout on the way to what the viewers want. It is at most one LOD finer than what is shown. */
export function planLayout(viewers: readonly Rings[], shown: Layout): Plan {
  const layout: Families[] = [];
  const lodCount = Math.max(0, ...viewers.map((rings) => rings.length));
  const views = viewers.map((rings) => rings[rings.length - 1]);
  let deferred = 0;
  for (let lod = 0; lod < lodCount; lod++) {
    const families = new Families();
    const coarsest = lod === lodCount - 1;
    const add = (x: number, y: number, z: number): void => {
      if (coarsest || shown[lod + 1]?.get(x >> 1, y >> 1, z >> 1) || shown[lod]?.get(x, y, z)) families.add(x, y, z);
      else deferred += 8;
    };
    for (const rings of viewers) forEachCube(rings[Math.min(lod, rings.length - 1)], (2 * BLOCK_SIDE) << lod, add);
    if (lod > 0) surround(layout[lod - 1], families);
    if (!coarsest) bridgeDiagonals(families);
    if (lod > 0) markSeams(layout[lod - 1], families);
    hideBeyond(views, families, BLOCK_SIDE << lod);
    layout.push(families);
  }
  return { layout, deferred };
}

/** An octant's seams, or -1 if it is not on show. */
const stateOf = (family: Family | undefined, octant: number): number =>
  family && (family.leaves >> octant) & 1 ? (family.seams?.[octant] ?? 0) : -1;

export function slotIn(layout: Layout, lod: number, x: number, y: number, z: number): Slot | null {
  const seams = stateOf(layout[lod]?.get(x >> 1, y >> 1, z >> 1), octantOf(x, y, z));
  return seams < 0 ? null : { lod, x, y, z, seams };
}

/** The slots of `layout` that `other` lacks, or has with other seams. */
export function slotsOnlyIn(layout: Layout, other: Layout): Slot[] {
  const slots: Slot[] = [];
  layout.forEach((families, lod) => {
    for (const family of families.all) {
      const twin = other[lod]?.get(family.x, family.y, family.z);
      if (twin?.leaves === family.leaves && twin.seams === family.seams) continue;
      for (let octant = 0; octant < 8; octant++) {
        const seams = stateOf(family, octant);
        if (seams < 0 || seams === stateOf(twin, octant)) continue;
        const [x, y, z] = [
          2 * family.x + (octant & 1),
          2 * family.y + ((octant >> 1) & 1),
          2 * family.z + (octant >> 2),
        ];
        slots.push({ lod, x, y, z, seams });
      }
    }
  });
  return slots;
}
