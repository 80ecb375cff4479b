// Slots, the places of chunks: their type, a map keyed by them, and their form in messages to workers.
import { BLOCK_SHIFT } from '../../volume/block.js';

/** The place of one chunk, which may turn out empty. Its coordinates count slots of its LOD. */
export interface Slot {
  readonly lod: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** Bit 2 × axis is set if the neighbour on the low side of that axis is finer; the next bit, on the high side. */
  readonly seams: number;
}

interface SlotEntry<Value> {
  readonly slot: Slot;
  value: Value;
  /** The next entry with the same hash. */
  next: SlotEntry<Value> | undefined;
}

/** A hash of 30 bits, which is small enough for an engine to keep unboxed. */
const hashOf = ({ lod, x, y, z }: Slot): number =>
  (Math.imul(x, 0x9e3779b1) + Math.imul(y, 0x85ebca77) + Math.imul(z, 0xc2b2ae3d) + (lod << 28)) >> 2;

const isSamePlace = (a: Slot, b: Slot): boolean => a.x === b.x && a.y === b.y && a.z === b.z && a.lod === b.lod;

/**
 * A map keyed by a slot's place, whatever its seams. One number cannot hold a place, and string keys would dominate
 * planning time.
 */
export class SlotMap<Value> {
  private readonly entries = new Map<number, SlotEntry<Value>>();

  get(slot: Slot): Value | undefined {
    return this.find(this.entries.get(hashOf(slot)), slot)?.value;
  }

  set(slot: Slot, value: Value): void {
    const next = this.entries.get(hashOf(slot));
    const present = this.find(next, slot);
    if (present) present.value = value;
    else this.entries.set(hashOf(slot), { slot, value, next });
  }

  /** Removes a slot's entry, and returns its value. */
  take(slot: Slot): Value | undefined {
    let before = this.entries.get(hashOf(slot));
    const entry = this.find(before, slot);
    if (!before || !entry) return undefined;
    if (before !== entry) {
      while (before.next !== entry) before = before.next as SlotEntry<Value>;
      before.next = entry.next;
    } else if (entry.next) this.entries.set(hashOf(slot), entry.next);
    else this.entries.delete(hashOf(slot));
    return entry.value;
  }

  values(): Value[] {
    const values: Value[] = [];
    for (let entry of this.entries.values()) {
      for (values.push(entry.value); entry.next; values.push(entry.value)) entry = entry.next;
    }
    return values;
  }

  clear(): void {
    this.entries.clear();
  }

  private find(first: SlotEntry<Value> | undefined, slot: Slot): SlotEntry<Value> | undefined {
    let entry = first;
    while (entry && !isSamePlace(entry.slot, slot)) entry = entry.next;
    return entry;
  }
}

export const SLOT_WORDS = 5;

/** Packs slots into one array, since posting objects one by one would cost more than meshing an empty slot. */
export function packSlots(slots: readonly Slot[]): Int32Array {
  const words = new Int32Array(slots.length * SLOT_WORDS);
  for (let i = 0, at = 0; i < slots.length; i++) {
    const { lod, x, y, z, seams } = slots[i];
    words[at++] = x << (BLOCK_SHIFT + lod);
    words[at++] = y << (BLOCK_SHIFT + lod);
    words[at++] = z << (BLOCK_SHIFT + lod);
    words[at++] = lod;
    words[at++] = seams;
  }
  return words;
}
