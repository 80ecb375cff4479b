import type { Ball } from './rings.js';

/** The eight slots of one LOD that make up a cube of the next. Its coordinates count such cubes. */
export interface Family {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** A bit for each octant that is on show: within view, and not split further. */
  leaves: number;
  /** For each octant, the faces that meet finer slots. Null if there are none. */
  seams: number[] | null;
  /** The next family in the same bucket. */
  next: Family | null;
}

/** A power of two. */
const FIRST_BUCKETS = 1024;

/** The families of one LOD. Planning is mostly looking them up, which takes a Map several times as long. */
export class Families {
  /** The balls that they were planned for, if nothing that those ask for was put off. */
  plannedFor: readonly Ball[] | null = null;
  /** In the order in which they were added. */
  readonly all: Family[] = [];
  private buckets = new Array<Family | null>(FIRST_BUCKETS).fill(null);

  get(x: number, y: number, z: number): Family | null {
    let family = this.buckets[this.bucketOf(x, y, z)];
    while (family && (family.x !== x || family.y !== y || family.z !== z)) family = family.next;
    return family;
  }

  add(x: number, y: number, z: number): void {
    if (this.get(x, y, z)) return;
    const family = { x, y, z, leaves: 255, seams: null, next: null };
    this.all.push(family);
    this.file(family);
    if (2 * this.all.length <= this.buckets.length) return;
    this.buckets = new Array(4 * this.buckets.length).fill(null);
    for (const each of this.all) this.file(each);
  }

  /** Whether both have the same cubes, in the same order. */
  hasCubesOf({ all }: Families): boolean {
    return (
      all.length === this.all.length &&
      this.all.every(({ x, y, z }, i) => x === all[i].x && y === all[i].y && z === all[i].z)
    );
  }

  private bucketOf(x: number, y: number, z: number): number {
    return (
      (Math.imul(x, 0x9e3779b1) + Math.imul(y, 0x85ebca77) + Math.imul(z, 0xc2b2ae3d)) >>>
      (Math.clz32(this.buckets.length) + 1)
    );
  }

  private file(family: Family): void {
    const bucket = this.bucketOf(family.x, family.y, family.z);
    family.next = this.buckets[bucket];
    this.buckets[bucket] = family;
  }
}

export const octantOf = (x: number, y: number, z: number): number => (x & 1) | ((y & 1) << 1) | ((z & 1) << 2);
