// The rubble that a world holds: one record for each model. It lasts as long as the world, so rubble is neither lost
// nor doubled between one simulation and the next.
import { SerialQueue } from '../../../base/serial-queue.js';
import type { ExtensionHost } from '../../../world/extension.js';
import { capacityForFragments, PAGE } from '../layout.js';
import type { StoredRubble } from '../types.js';
import { readHeader } from './record-format.js';

/** New content for records, by name. Null removes one. */
export type Replacements = ReadonlyMap<string, Uint8Array | null>;

/** The models of one voxel size that no simulation has. */
export interface IdleRubble extends StoredRubble {
  readonly records: ReadonlyMap<string, Uint8Array>;
}

/** A running simulation, which has some of the models. */
export interface RecordOwner {
  has(name: string): boolean;
  /** Stores the models that have come to rest. */
  update(): Promise<void>;
}

const byHost = new WeakMap<ExtensionHost, RubbleRecords>();

export class RubbleRecords {
  readonly owners = new Set<RecordOwner>();
  /** Readbacks of the GPU's state into records. A save waits for these, so they must not wait for an edit. */
  readonly readbacks = new SerialQueue();
  /** Bakes, and the start of a simulation, which must not restore what a bake is about to turn into ground. */
  readonly bakes = new SerialQueue();
  /** Whether the edit that is under way is a bake's. */
  isBaking = false;
  private readonly records: Map<string, Uint8Array>;
  private lastName: number;
  /** What is left of the models of the bake that is being built, from the revision that commits it. */
  private baking: { revision: number; remainders: Replacements } | null = null;

  static of(host: ExtensionHost): RubbleRecords {
    const records = byHost.get(host) ?? new RubbleRecords(host);
    byHost.set(host, records);
    return records;
  }

  private constructor(private readonly host: ExtensionHost) {
    const feature = host.records('rubble');
    this.records = new Map([...feature.read].sort(([a], [b]) => Number(a) - Number(b)));
    this.lastName = [...this.records.keys()].reduce((last, name) => Math.max(last, Number(name) || 0), 0);
    feature.source = () => this.current();
    feature.refresh = async () => {
      // If a device has failed, the records from before stand, and the simulation's next call reports it.
      await Promise.allSettled([...Array.from(this.owners, (owner) => owner.update()), this.readbacks.settled]);
    };
  }

  /** Throws if a record is damaged or too new, and leaves it as it is. */
  idle(): IdleRubble[] {
    const bySize = new Map<
      number,
      { records: Map<string, Uint8Array>; voxels: number; pages: number; clumps: number }
    >();
    for (const [name, record] of this.current()) {
      if ([...this.owners].some((owner) => owner.has(name))) continue;
      const { voxelSize, voxels, clumps } = readHeader(record);
      const sum = bySize.get(voxelSize) ?? { records: new Map(), voxels: 0, pages: 0, clumps: 0 };
      bySize.set(voxelSize, sum);
      sum.records.set(name, record);
      sum.voxels += voxels;
      sum.pages += Math.ceil(voxels / PAGE);
      sum.clumps += clumps;
    }
    return Array.from(bySize, ([voxelSize, { records, voxels, pages, clumps }]) => {
      const capacity = Math.max(pages * PAGE, capacityForFragments(clumps - records.size));
      return { voxelSize, voxels, capacity, records };
    });
  }

  get(name: string): Uint8Array | undefined {
    return this.current().get(name);
  }

  /** Returns the record's name. */
  add(record: Uint8Array): string {
    const name = String(++this.lastName);
    this.records.set(name, record);
    this.host.records('rubble').changed();
    return name;
  }

  replace(replacements: Replacements): void {
    this.apply(replacements);
    if (replacements.size > 0) this.host.records('rubble').changed();
  }

  /** Call this as a bake's edit begins. If the edit commits, the records change in that very moment. */
  beginBake(remainders: Replacements): void {
    this.isBaking = true;
    this.baking = { revision: this.host.revision + 1, remainders };
  }

  /** Call this after a bake's edit has committed or failed, and before the next edit. */
  endBake(): void {
    this.current();
    this.baking = null;
    this.isBaking = false;
  }

  private current(): ReadonlyMap<string, Uint8Array> {
    // By the revision, since a store may ask before any watcher of ours could hear of the commit.
    if (this.baking && this.host.revision >= this.baking.revision) {
      this.apply(this.baking.remainders);
      this.baking = null;
    }
    return this.records;
  }

  /** A record that was removed meanwhile stays removed. */
  private apply(replacements: Replacements): void {
    for (const [name, record] of replacements) {
      if (!record) this.records.delete(name);
      else if (this.records.has(name)) this.records.set(name, record);
    }
  }
}
