// A hash table of integer triples, for welding vertices and finding repeated faces.

/** How many slots a search tries around the place that its caller suggests. */
const NEARBY_SLOTS = 8;

/** Numbers each distinct triple of 32-bit integers, from 0, in the order they are met. */
export class TripleTable {
  count = 0;
  /** Three numbers for each id. */
  readonly triples: Int32Array;
  /** 0 where free. Else an id plus one, under eight bits of the hash, which spare most looks at `triples`. */
  private readonly slots: Int32Array;

  /** `capacity` is under 2²⁴. */
  constructor(capacity: number) {
    this.triples = new Int32Array(capacity * 3);
    this.slots = new Int32Array(1 << (32 - Math.clz32(capacity * 1.5 + 1)));
  }

  /** `place`, from 0 to 1, must follow from the triple. Where it changes slowly, the search stays in the cache. */
  idOf(a: number, b: number, c: number, place = -1): number {
    const { slots, triples } = this;
    const mask = slots.length - 1;
    let hash = Math.imul(a, 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15) ^ b, 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 15) ^ c, 0xc2b2ae35);
    const tag = hash & 0xff000000;
    const stride = (hash ^ (hash >>> 15)) | 1;
    let nearby = place < 0 ? 0 : NEARBY_SLOTS;
    let slot = (place < 0 ? hash ^ (hash >>> 13) : ((place * mask) | 0) + (hash >>> 29)) & mask;
    for (; slots[slot] !== 0; slot = (slot + (--nearby > 0 ? 1 : stride)) & mask) {
      const id = (slots[slot] ^ tag) - 1;
      if (id >>> 24 === 0 && triples[id * 3] === a && triples[id * 3 + 1] === b && triples[id * 3 + 2] === c) return id;
    }
    triples[this.count * 3] = a;
    triples[this.count * 3 + 1] = b;
    triples[this.count * 3 + 2] = c;
    slots[slot] = tag | ++this.count;
    return this.count - 1;
  }
}
