// Every piece that a world has, with a body or not. The list follows the commits and supplies the saves. It lasts as long
// as the world, so a piece is neither lost nor doubled by what happens between one destruction and the next.

import type { EditOutcome } from '../../terrain/edit/editor.js';
import type { Detached, EditResult } from '../../terrain/edit/types.js';
import type { ModelData } from '../../volume/model/model.js';
import type { ExtensionHost } from '../../world/extension.js';
import { replicationOf } from '../replication.js';
import { addVolumes, type Volumes } from './geometry/piece-data.js';
import { type Motion, restingAt } from './motion.js';
import { type PieceRecord, type PieceRecords, readRecords, writeRecords } from './records.js';
import type { DestructionEvents } from './types.js';

export type RemovalCause = DestructionEvents<unknown>['remove']['cause'];

/** One detached piece, with all the fragments that descend from it. */
interface Lineage {
  readonly origin: Detached;
  /** The volume that its pieces have lost: dug out, turned to dust, removed or merged. An undo puts that back too. */
  readonly spent: Volumes;
}

export interface SavedPiece extends PieceRecord {
  motion: Motion;
  readonly revision: number;
  readonly lineage?: Lineage;
}

/** The running destruction, which gives the entries bodies. */
export interface SavedPiecesListener {
  /** Brings the entries' motions up to date. */
  refresh(): void;
  /** Called in a commit, once the entries have changed. */
  committed(removed: ReadonlyMap<SavedPiece, RemovalCause>, added: readonly SavedPiece[]): void;
}

const isSameOrigin = ({ model, position: a }: Detached, { model: other, position: b }: Detached): boolean =>
  model.id === other.id && a.x === b.x && a.y === b.y && a.z === b.z;

const byHost = new WeakMap<ExtensionHost, SavedPieces>();

export class SavedPieces {
  /** All the pieces, oldest first. */
  readonly entries = new Set<SavedPiece>();
  /** The piece that the next commit builds into the terrain. */
  merging: SavedPiece | null = null;
  private listener: SavedPiecesListener | null = null;
  /**
   * How many destructions collect what edits detach. A disposed one counts until the edits made in its time are
   * committed.
   */
  private collectors = 0;
  private records: PieceRecords;
  /** The keys are weak, because the undo history holds each origin for as long as it can be undone. */
  private readonly lineages = new WeakMap<Detached, Lineage>();

  /** Throws if the world's records are damaged, and then leaves them as they are. */
  static of(host: ExtensionHost): SavedPieces {
    const saved = byHost.get(host) ?? new SavedPieces(host);
    byHost.set(host, saved);
    return saved;
  }

  private constructor(private readonly host: ExtensionHost) {
    this.records = host.records('pieces').read;
    for (const stored of readRecords(this.records, host.surface.kernel.image.voxelSize)) {
      this.entries.add({ ...stored, revision: 0 });
    }
    host.onCommit((_, outcome, result) => this.follow(outcome, result));
    replicationOf(host).spentOf = (origin) => this.lineages.get(origin)?.spent;
    host.records('pieces').source = () => {
      this.listener?.refresh();
      this.records = writeRecords([...this.entries], this.records);
      return this.records;
    };
  }

  get hasListener(): boolean {
    return this.listener !== null;
  }

  attach(listener: SavedPiecesListener): void {
    this.listener = listener;
    this.collectors++;
  }

  detach(): void {
    this.listener = null;
    this.changed();
    void this.host.inTurn(async () => this.collectors--);
  }

  changed(): void {
    this.host.records('pieces').changed();
  }

  /** Takes an entry out. `spent` is the volume that does not live on in fragments. */
  delete(entry: SavedPiece, spent: Volumes): void {
    if (this.entries.delete(entry) && entry.lineage) addVolumes(entry.lineage.spent, spent);
  }

  /** Follows a commit. Its result covers only the ground so far, so what became of pieces is added to it. */
  private follow({ yields, edit }: EditOutcome, result: EditResult): void {
    const { merging } = this;
    const removed = new Map<SavedPiece, RemovalCause>();
    this.merging = null;
    if (merging && this.entries.has(merging)) {
      removed.set(merging, 'merged');
      addVolumes(result.removed, merging.volumes ?? {});
      this.delete(merging, merging.volumes ?? {});
    }
    for (const origin of yields.reattached) {
      const lineage = edit ? this.lineages.get(origin) : this.lineageLike(origin);
      if (!lineage) continue;
      addVolumes(result.added, lineage.spent);
      for (const entry of this.entries) {
        if (entry.lineage !== lineage) continue;
        removed.set(entry, 'undone');
        this.entries.delete(entry);
      }
    }
    const added = this.collectors > 0 ? yields.detached.map((origin) => this.addDetached(origin)) : [];
    this.listener?.committed(removed, added);
  }

  /** Finds the lineage for a restore from another world, which has only a copy of the origin. The latest goes first. */
  private lineageLike(origin: Detached): Lineage | undefined {
    const alike = [...this.entries].filter(({ lineage }) => lineage && isSameOrigin(lineage.origin, origin));
    return alike.sort((a, b) => a.revision - b.revision).at(-1)?.lineage;
  }

  private addDetached(origin: Detached): SavedPiece {
    const lineage = { origin, spent: {} };
    this.lineages.set(origin, lineage);
    const { position } = origin;
    const entry: SavedPiece = {
      model: origin.model as ModelData,
      scale: 1,
      material: 0,
      home: position,
      cracks: 0,
      motion: restingAt(position),
      revision: this.host.revision,
      lineage,
    };
    this.entries.add(entry);
    return entry;
  }
}
