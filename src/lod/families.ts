/** The eight slots of one LOD that make up a cube of the next. Its coordinates count such cubes. */
export interface Family {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** A bit for each octant that is on show: within view, and not split further. */
  leaves: number;
  /** For each octant, the faces that meet finer slots. Null if there are none. */
  seams: number[] | null;
  /** The next family with the same key. */
  readonly next: Family | undefined;
}

/** Three whole coordinates do not fit one number, so the key holds the low bits of each, and equal keys are chained. */
const keyOf = (x: number, y: number, z: number): number => (x & 1023) | ((y & 1023) << 10) | ((z & 1023) << 20);

/** The families of one LOD. */
export class Families {
  /** In the order in which they were added. */
  readonly all: Family[] = [];
  private readonly byKey = new Map<number, Family>();

  get(x: number, y: number, z: number): Family | undefined {
    let family = this.byKey.get(keyOf(x, y, z));
    while (family && (family.x !== x || family.y !== y || family.z !== z)) family = family.next;
    return family;
  }

  add(x: number, y: number, z: number): void {
    if (this.get(x, y, z)) return;
    const key = keyOf(x, y, z);
    const family = { x, y, z, leaves: 255, seams: null, next: this.byKey.get(key) };
    this.byKey.set(key, family);
    this.all.push(family);
  }
}

export const octantOf = (x: number, y: number, z: number): number => (x & 1) | ((y & 1) << 1) | ((z & 1) << 2);
