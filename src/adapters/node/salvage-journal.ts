// Reads journal entries whose earlier state may be lost, to say what they change and to apply the parts that are sound.
import { ByteReader } from '../../base/bytes.js';
import { Budget, damaged } from '../../base/envelope.js';
import { MAX_MATERIALS } from '../../base/limits.js';
import { readHead } from '../../terrain/save/journal/entry.js';
import {
  applyChanges,
  NAMED_KINDS,
  REGION_PREFIX,
  type RecordChanges,
  type Records,
  type WorldState,
} from '../../terrain/save/records/records.js';
import { REGION_SIDE } from '../../terrain/save/records/regions.js';
import { readDelta, skipDelta } from '../../volume/delta.js';
import { ROOT_MIN, ROOT_SIDE } from '../../volume/octree.js';
import { BRANCH } from '../../volume/serialize.js';

export interface SplitEntry {
  /** The ids of the states before and after the entry. */
  readonly from: number;
  readonly to: number;
  readonly revision: number;
  /** For each region's key, a delta of the whole octree that changes only that region. */
  readonly regions: Records;
  readonly named: RecordChanges;
}

export function splitEntry(entry: Uint8Array, name: string): SplitEntry {
  const bytes = entry.subarray(0, -4);
  const reader = new ByteReader(bytes, () => damaged(name, 'its journal is malformed'));
  const [from, to, revision] = readHead(reader, name);
  const [regions, named]: [Records, RecordChanges] = [new Map(), new Map()];
  const position = (): number => bytes.length - reader.remaining;
  const visit = (path: number[], corner: number[], side: number): void => {
    const start = position();
    if (side === REGION_SIDE || bytes[start] !== BRANCH) {
      skipDelta(reader);
      const delta = Buffer.concat([Uint8Array.from(path), bytes.subarray(start, position())]);
      regions.set(REGION_PREFIX + [side, ...corner].join('/'), delta);
      return;
    }
    const [, mask] = reader.bytes(2);
    for (let octant = 0; octant < 8; octant++) {
      const child = corner.map((low, axis) => low + (((octant >> axis) & 1) * side) / 2);
      if (mask & (1 << octant)) visit([...path, BRANCH, 1 << octant], child, side / 2);
    }
  };
  if (reader.uint8()) visit([], [ROOT_MIN, ROOT_MIN, ROOT_MIN], ROOT_SIDE);
  for (let count = reader.varint(); count > 0; count--) {
    const [key, length] = [reader.countedText(), reader.varint()];
    named.set(key, length > 0 ? reader.bytes(length - 1) : null);
  }
  return { from, to, revision, regions, named };
}

/** The entries that follow one another from the state with this id. */
export function chainFrom(entries: readonly SplitEntry[], id: number | undefined): SplitEntry[] {
  const unread = new Map(entries.map((entry) => [entry.from, entry]));
  const chain = [];
  for (let entry = unread.get(id ?? Number.NaN); entry; entry = unread.get(entry.to)) {
    unread.delete(entry.from);
    chain.push(entry);
  }
  return chain;
}

/** Every unbroken run of entries, in order of revision. */
export function chainsOf(entries: readonly SplitEntry[]): SplitEntry[][] {
  const reached = new Set(entries.map(({ to }) => to));
  const chains = entries.filter(({ from }) => !reached.has(from)).map(({ from }) => chainFrom(entries, from));
  return chains.sort((a, b) => a[0].revision - b[0].revision || a[a.length - 1].revision - b[b.length - 1].revision);
}

/** The part of a journal entry that was not applied. */
export interface LostEntry {
  readonly revision: number;
  readonly keys: readonly string[];
}

/** Applies chosen parts of entries to a state, and notes the rest. */
export class Replay {
  readonly lost: LostEntry[] = [];
  readonly appliedKeys = new Set<string>();
  private readonly budget = new Budget();

  constructor(
    public state: WorldState,
    private readonly name: string,
  ) {}

  apply({ revision, regions, named }: SplitEntry, isSound: (key: string) => boolean): void {
    const { name, budget } = this;
    const all = [...regions.keys(), ...named.keys()];
    const keys = all.filter((key) => !isSound(key));
    if (keys.length > 0) this.lost.push({ revision, keys });
    if (keys.length > 0 && keys.length === all.length) return;
    const state = { ...this.state, revision: Math.max(revision, this.state.revision) };
    for (const key of all.filter(isSound)) {
      this.appliedKeys.add(key);
      const delta = regions.get(key);
      if (delta) {
        const reader = new ByteReader(delta, () => damaged(name, 'its journal is malformed'));
        state.edits = readDelta(reader, state.edits, { name, budget, lastMaterial: MAX_MATERIALS - 1 });
      }
      for (const kind of NAMED_KINDS.filter((each) => key.startsWith(`${each}/`))) {
        const records = new Map(state[kind]);
        applyChanges(records, new Map([[key.slice(kind.length + 1), named.get(key) ?? null]]));
        state[kind] = records;
      }
    }
    this.state = state;
  }
}
