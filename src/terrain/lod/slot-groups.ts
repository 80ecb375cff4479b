// The slots of one LOD, stored as groups of eight siblings in a hash table.
import type { Ring } from './rings.js';

/** The eight slots of one LOD that make up a cube of the next. Its coordinates count such cubes. */
export interface SlotGroup {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** A bit for each octant that is on show: within view, and not split further. */
  leaves: number;
  /** For each octant, the faces that meet finer slots. Null if there are none. */
  seams: number[] | null;
  /** The next group in the same bucket. */
  next: SlotGroup | null;
}

/** The first count of buckets, which must be a power of two. */
const FIRST_BUCKETS = 1024;

/** The groups of one LOD. Planning is mostly looking them up, which takes a Map several times as long. */
export class SlotGroups {
  /** The balls that these groups were planned for, or null if any slots that the balls ask for were deferred. */
  plannedFor: readonly Ring[] | null = null;
  /** The groups, in the order in which they were added. */
  readonly all: SlotGroup[] = [];
  private buckets = new Array<SlotGroup | null>(FIRST_BUCKETS).fill(null);

  get(x: number, y: number, z: number): SlotGroup | null {
    let group = this.buckets[this.bucketOf(x, y, z)];
    while (group && (group.x !== x || group.y !== y || group.z !== z)) group = group.next;
    return group;
  }

  add(x: number, y: number, z: number): void {
    if (this.get(x, y, z)) return;
    const group = { x, y, z, leaves: 255, seams: null, next: null };
    this.all.push(group);
    this.insert(group);
    if (2 * this.all.length <= this.buckets.length) return;
    this.buckets = new Array(4 * this.buckets.length).fill(null);
    for (const each of this.all) this.insert(each);
  }

  /** Whether both have the same cubes, in the same order. */
  hasCubesOf({ all }: SlotGroups): boolean {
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

  private insert(group: SlotGroup): void {
    const bucket = this.bucketOf(group.x, group.y, group.z);
    group.next = this.buckets[bucket];
    this.buckets[bucket] = group;
  }
}

export const octantOf = (x: number, y: number, z: number): number => (x & 1) | ((y & 1) << 1) | ((z & 1) << 2);
