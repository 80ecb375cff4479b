// Every piece that a world has, with a body or not. It follows the commits and supplies the saves. It lasts as long as
// the world, so a piece is neither lost nor doubled by what happens between one destruction and the next.
import type { EditOutcome } from '../../edit/editor.js';
import type { Detached } from '../../edit/types.js';
import type { ModelData } from '../../model/model.js';
import type { Engine } from '../../world/engine.js';
import { type Motion, restingAt } from './motion.js';
import { type Records, readRecords, type Stored, writeRecords } from './records.js';
import type { DestructionEvents } from './types.js';

export type Cause = DestructionEvents['remove']['cause'];

/** All that descends from one detached piece. */
interface Family {
  readonly origin: Detached;
  /** How many later digs have detached the same shape in the same place. Their undos come first. */
  twins: number;
}

export interface Entry extends Stored {
  motion: Motion;
  readonly revision: number;
  readonly family?: Family;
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

const ledgers = new WeakMap<Engine, Ledger>();

export class Ledger {
  /** Oldest first. */
  readonly entries = new Set<Entry>();
  /** The piece that the next commit builds into the terrain. */
  merging: Entry | null = null;
  private keeper: Keeper | null = null;
  /** How many keepers take in what is detached: one that has left still does, for the edits made before it left. */
  private takers = 0;
  private records: Records;

  /** Throws if the world's records are damaged, and then leaves them as they are. */
  static of(engine: Engine): Ledger {
    const ledger = ledgers.get(engine) ?? new Ledger(engine);
    ledgers.set(engine, ledger);
    return ledger;
  }

  private constructor(private readonly engine: Engine) {
    this.records = engine.featureRecords.pieces.read;
    for (const stored of readRecords(this.records, engine.surface.kernel.image.voxelSize)) {
      this.entries.add({ ...stored, revision: 0 });
    }
    engine.watchers.add((_, outcome) => this.follow(outcome));
    engine.featureRecords.pieces.source = () => {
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
    void this.engine.inTurn(async () => this.takers--);
  }

  changed(): void {
    this.engine.featureRecords.pieces.changed();
  }

  private follow({ yields }: EditOutcome): void {
    const gone = new Map<Entry, Cause>(this.merging ? [[this.merging, 'merged']] : []);
    this.merging = null;
    for (const origin of yields.reattached) {
      const undone = this.familiesLike(origin).filter((family) => family.twins-- === 0);
      for (const entry of this.entries) if (entry.family && undone.includes(entry.family)) gone.set(entry, 'undone');
    }
    for (const entry of gone.keys()) this.entries.delete(entry);
    const come = this.takers > 0 ? yields.detached.map((origin) => this.takeIn(origin)) : [];
    this.keeper?.committed(gone, come);
  }

  private familiesLike(origin: Detached): Family[] {
    const families = new Set<Family>();
    for (const { family } of this.entries) if (family && isSameOrigin(family.origin, origin)) families.add(family);
    return [...families];
  }

  private takeIn(origin: Detached): Entry {
    for (const family of this.familiesLike(origin)) family.twins++;
    const { position } = origin;
    const entry: Entry = {
      model: origin.model as ModelData,
      scale: 1,
      material: 0,
      home: position,
      cracks: 0,
      motion: restingAt(position),
      revision: this.engine.revision,
      family: { origin, twins: 0 },
    };
    this.entries.add(entry);
    return entry;
  }
}
