/** Numbers each distinct triple of 32-bit integers, from 0, in the order they are met. */
export class TripleTable {
  count = 0;
  /** Three numbers for each id. */
  readonly triples: Int32Array;
  /** An id plus one, or 0 where free. */
  private readonly slots: Int32Array;

  constructor(capacity: number) {
    this.triples = new Int32Array(capacity * 3);
    this.slots = new Int32Array(1 << (32 - Math.clz32(capacity * 1.5 + 1)));
  }

  idOf(a: number, b: number, c: number): number {
    const { slots, triples } = this;
    const mask = slots.length - 1;
    let hash = Math.imul(a, 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15) ^ b, 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 15) ^ c, 0xc2b2ae35);
    let slot = (hash ^ (hash >>> 15)) & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const id = slots[slot] - 1;
      if (triples[id * 3] === a && triples[id * 3 + 1] === b && triples[id * 3 + 2] === c) return id;
    }
    triples[this.count * 3] = a;
    triples[this.count * 3 + 1] = b;
    triples[this.count * 3 + 2] = c;
    slots[slot] = ++this.count;
    return this.count - 1;
  }
}
