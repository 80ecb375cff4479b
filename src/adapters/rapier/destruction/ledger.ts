// Every piece that a world has, with a body or not. It follows the commits and supplies the saves. It lasts as long as
// the world, so a piece is neither lost nor doubled by what happens between one destruction and the next.

import { addVolumes, type Volumes } from '../../../features/destruction/geometry/volumes.js';
import type { EditOutcome } from '../../../terrain/edit/editor.js';
import type { Detached, EditResult } from '../../../terrain/edit/types.js';
import type { ModelData } from '../../../volume/model/model.js';
import type { ExtensionHost } from '../../../world/extension.js';
import { type Motion, restingAt } from './motion.js';
import { type Records, readRecords, type Stored, writeRecords } from './records.js';
import type { DestructionEvents } from './types.js';

export type Cause = DestructionEvents['remove']['cause'];

/** All that descends from one detached piece. */
interface Family {
  readonly origin: Detached;
  /** What has stopped being its pieces: dug out, turned to dust, removed or merged. An undo puts that back too. */
  readonly spent: Volumes;
}

export interface Entry extends Stored {
  motion: Motion;
  readonly revision: number;
  readonly family?: Family;
  /** Once it has had a shape. */
  volumes?: Volumes;
}

/** The destruction that gives the entries bodies. */
export interface Keeper {
  /** Brings the entries' motions up to date. */
  refresh(): void;
  /** In a commit, once the ledger has changed. */
  committed(gone: ReadonlyMap<Entry, Cause>, come: readonly Entry[]): void;
}

const isSameOrigin = ({ model, position: a }: Detached, { model: other, position: b }: Detached): boolean =>
  model.id === other.id && a.x === b.x && a.y === b.y && a.z === b.z;

const ledgers = new WeakMap<ExtensionHost, Ledger>();

export class Ledger {
  /** Oldest first. */
  readonly entries = new Set<Entry>();
  /** The piece that the next commit builds into the terrain. */
  merging: Entry | null = null;
  private keeper: Keeper | null = null;
  /** How many keepers take in what is detached: one that has left still does, for the edits made before it left. */
  private takers = 0;
  private records: Records;
  /** By origin. The history holds the origins for as long as they can be undone. */
  private readonly families = new WeakMap<Detached, Family>();

  /** Throws if the world's records are damaged, and then leaves them as they are. */
  static of(host: ExtensionHost): Ledger {
    const ledger = ledgers.get(host) ?? new Ledger(host);
    ledgers.set(host, ledger);
    return ledger;
  }

  private constructor(private readonly host: ExtensionHost) {
    this.records = host.records('pieces').read;
    for (const stored of readRecords(this.records, host.surface.kernel.image.voxelSize)) {
      this.entries.add({ ...stored, revision: 0 });
    }
    host.onCommit((_, outcome, result) => this.follow(outcome, result));
    host.records('pieces').source = () => {
      this.keeper?.refresh();
      this.records = writeRecords([...this.entries], this.records);
      return this.records;
    };
  }

  get isKept(): boolean {
    return this.keeper !== null;
  }

  keep(keeper: Keeper): void {
    this.keeper = keeper;
    this.takers++;
  }

  leave(): void {
    this.keeper = null;
    this.changed();
    void this.host.inTurn(async () => this.takers--);
  }

  changed(): void {
    this.host.records('pieces').changed();
  }

  /** Takes an entry out. `spent` is as much of it as does not go on in fragments. */
  delete(entry: Entry, spent: Volumes): void {
    if (this.entries.delete(entry) && entry.family) addVolumes(entry.family.spent, spent);
  }

  /** The result so far tells of the ground. Pieces are part of the world too, so what became of them is added. */
  private follow({ yields, edit }: EditOutcome, result: EditResult): void {
    const { merging } = this;
    const gone = new Map<Entry, Cause>();
    this.merging = null;
    if (merging && this.entries.has(merging)) {
      gone.set(merging, 'merged');
      addVolumes(result.removed, merging.volumes ?? {});
      this.delete(merging, merging.volumes ?? {});
    }
    for (const origin of yields.reattached) {
      const family = edit ? this.families.get(origin) : this.familyLike(origin);
      if (!family) continue;
      addVolumes(result.added, family.spent);
      for (const entry of this.entries) {
        if (entry.family !== family) continue;
        gone.set(entry, 'undone');
        this.entries.delete(entry);
      }
    }
    const come = this.takers > 0 ? yields.detached.map((origin) => this.takeIn(origin)) : [];
    this.keeper?.committed(gone, come);
  }

  /** For a restore from another world, which has only a copy of the origin. The latest is the first to be undone. */
  private familyLike(origin: Detached): Family | undefined {
    const alike = [...this.entries].filter(({ family }) => family && isSameOrigin(family.origin, origin));
    return alike.sort((a, b) => a.revision - b.revision).at(-1)?.family;
  }

  private takeIn(origin: Detached): Entry {
    const family = { origin, spent: {} };
    this.families.set(origin, family);
    const { position } = origin;
    const entry: Entry = {
      model: origin.model as ModelData,
      scale: 1,
      material: 0,
      home: position,
      cracks: 0,
      motion: restingAt(position),
      revision: this.host.revision,
      family,
    };
    this.entries.add(entry);
    return entry;
  }
}
