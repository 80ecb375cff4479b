// The pieces that have bodies, the events that tell of them, and the work that is under way on them.
import { KarstError, messageOf } from '../../../base/error.js';
import { Events } from '../../../base/events.js';
import type { Vec3 } from '../../../base/maths/vector.js';
import type { PieceGeometry } from '../../../features/destruction/geometry/piece-geometry.js';
import type { PieceShape } from '../../../features/destruction/geometry/types.js';
import { mainMaterial, type Volumes } from '../../../features/destruction/geometry/volumes.js';
import type { Joint } from '../joint.js';
import { MAX_PIECES, type Settings } from './check.js';
import type { Cause, Entry, Ledger } from './ledger.js';
import { Rig } from './rig.js';
import type { DestructionEvents } from './types.js';

export interface Departure {
  readonly cause: Cause;
  readonly revision: number;
}

/** Shared by all worlds, so that a cache of meshes by id survives a change of world. */
let nextId = 1;

export class Roster {
  readonly events = new Events<DestructionEvents>(['add', 'remove', 'impact', 'error']);
  /** Oldest first. */
  readonly rigs = new Map<Entry, Rig>();
  readonly byId = new Map<number, Rig>();
  readonly byCollider = new Map<number, Rig>();
  /** The latest, by id, for replicas to be told. */
  readonly departures = new Map<number, Departure>();
  readonly work = new Set<Promise<unknown>>();
  /** Hears when pieces have come or gone. */
  onChange = (): void => {};
  isDisposed = false;
  private hasChanged = false;
  /** The origin at the last warning of a piece that is too far from it. */
  private warnedAt: Vec3 | null = null;
  private readonly news: (() => void)[] = [];

  /** A replica has no ledger. */
  constructor(
    readonly joint: Joint,
    readonly settings: Settings,
    readonly cutter: PieceGeometry,
    private readonly ledger: Ledger | null,
  ) {}

  get isOpen(): boolean {
    try {
      this.checkOpen();
      return true;
    } catch {
      return false;
    }
  }

  hardnessOf(volumes: Volumes): number {
    return this.joint.host.surface.kernel.image.hardness[mainMaterial(volumes)] ?? 1;
  }

  checkOpen(): void {
    if (this.isDisposed) throw new KarstError('disposed', 'This destruction has been disposed. Make a new one.');
    this.joint.checkOpen();
  }

  /** Nobody hears of it until `announce`. */
  add(entry: Entry, shape: PieceShape, id = nextId++): Rig {
    const rig = new Rig(this.joint, this.settings, id, entry, shape);
    Object.assign(entry, { model: shape.model, bytes: shape.bytes, volumes: shape.volumes });
    this.ledger?.entries.add(entry);
    this.rigs.set(entry, rig);
    this.byId.set(id, rig);
    this.byCollider.set(rig.collider.handle, rig);
    this.hasChanged = true;
    this.tell('add', rig.piece);
    return rig;
  }

  /** With the piece's own revision, it is in no picture from now on. `dust` is what a broken one lost. */
  remove(rig: Rig, cause: Cause, revision = rig.piece.revision, heirs: readonly Rig[] = [], dust: Volumes = {}): void {
    if (rig.heirs) return;
    const { entry, piece } = rig;
    rig.end(heirs);
    const removed = { ...(cause === 'removed' ? rig.shape.volumes : dust) };
    this.ledger?.delete(entry, removed);
    this.rigs.delete(entry);
    this.byId.delete(piece.id);
    this.byCollider.delete(rig.collider.handle);
    this.departures.set(piece.id, { cause, revision });
    if (this.departures.size > MAX_PIECES) this.departures.delete(this.departures.keys().next().value as number);
    this.hasChanged = true;
    this.tell('remove', { piece, cause, revision, removed });
  }

  /** Once for each origin. A replica is silent, since the server's pieces may be anywhere. */
  warnIfOutOfRange(rig: Rig): void {
    const { origin } = this.joint;
    if (!rig.isOutOfRange || this.settings.replica || this.warnedAt === origin.position) return;
    this.warnedAt = origin.position;
    const remedy = 'It is held still until you move the origin near it with `physics.setOrigin`.';
    this.tell('error', origin.tooFar('A piece', rig.center, remedy));
  }

  tell<K extends keyof DestructionEvents>(event: K, payload: DestructionEvents[K]): void {
    this.news.push(() => this.events.emit(event, payload));
  }

  /** Listeners may do anything, so they hear only once a change is whole. */
  announce(): void {
    if (this.hasChanged) {
      this.hasChanged = false;
      this.ledger?.changed();
      this.onChange();
    }
    while (this.news.length > 0) this.news.shift()?.();
  }

  track<Result>(job: Promise<Result>): Promise<Result> {
    const end = (): void => void this.work.delete(ended);
    const ended = job.then(end, end);
    this.work.add(ended);
    return job;
  }

  /** For work that no caller awaits. */
  inBackground(job: Promise<unknown>): Promise<unknown> {
    return this.track(job.catch((cause) => this.report(cause)));
  }

  report(cause: unknown): void {
    if (!this.isOpen) return;
    const error =
      cause instanceof KarstError
        ? cause
        : new KarstError('worker-failed', `Work on a piece failed: ${messageOf(cause)}`, { cause });
    this.events.emit('error', error);
  }

  async idle(): Promise<void> {
    this.checkOpen();
    do {
      await Promise.all(this.work);
      // An edit on its way may detach more.
      if (this.isOpen) await this.joint.host.inTurn(async () => {});
    } while (this.work.size > 0);
  }

  /** The ledger keeps its entries. */
  dispose(): void {
    this.isDisposed = true;
    for (const rig of this.rigs.values()) rig.end([]);
    for (const map of [this.rigs, this.byId, this.byCollider, this.departures]) map.clear();
    this.news.length = 0;
    this.events.clear();
    this.cutter.dispose();
  }
}
