// The pieces that have bodies, the events about them, and the work that is under way on them.

import { KarstError, messageOf } from '../../base/error.js';
import { Events } from '../../base/events.js';
import type { Vec3 } from '../../base/maths/vector.js';
import { type DestructionSettings, MAX_PIECES } from './check.js';
import { mainMaterial, type PieceShape, type Volumes } from './geometry/piece-data.js';
import type { PieceGeometry } from './geometry/piece-geometry.js';
import { type Environment, PieceBody } from './piece-body.js';
import type { RemovalCause, SavedPiece, SavedPieces } from './saved-pieces.js';
import type { DestructionEvents } from './types.js';

export interface Removal {
  readonly cause: RemovalCause;
  readonly revision: number;
}

/** The removal of a piece that a client no longer hears of. */
export const UNLOADED: Removal = { cause: 'unloaded', revision: 0 };

/** Ids are shared by all worlds, so that a game's cache of meshes by id survives a change of world. */
let nextId = 1;

export class LivePieces {
  readonly events = new Events<DestructionEvents<unknown>>(['add', 'remove', 'impact', 'error']);
  /** The live pieces by their saved entries, oldest first. */
  readonly bodies = new Map<SavedPiece, PieceBody>();
  readonly byId = new Map<number, PieceBody>();
  readonly byCollider = new Map<number, PieceBody>();
  /** The latest removals, by the id of the piece, for replicas to be told. */
  readonly removals = new Map<number, Removal>();
  private readonly work = new Set<Promise<unknown>>();
  /** Called when pieces have come or gone. */
  onChange = (): void => {};
  /** Called when an explosion has pushed the pieces, before any listener. */
  onExplosion = (_: DestructionEvents<unknown>['impact']): void => {};
  /** How many pieces have come or gone. */
  changes = 0;
  isDisposed = false;
  private flushedChanges = 0;
  /** The origin at the last warning of a piece that is too far from it. */
  private warnedAt: Vec3 | null = null;
  private readonly queuedEvents: (() => void)[] = [];

  /** `saved` is null for a replica, which stores nothing. */
  constructor(
    readonly env: Environment,
    readonly settings: DestructionSettings,
    readonly geometry: PieceGeometry,
    private readonly saved: SavedPieces | null,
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
    return this.env.host.surface.kernel.image.hardness[mainMaterial(volumes)] ?? 1;
  }

  checkOpen(): void {
    if (this.isDisposed) throw new KarstError('disposed', 'This destruction has been disposed. Make a new one.');
    this.env.physics.checkOpen();
  }

  /** Gives a piece a body. Listeners hear of it at the next `flushEvents`. */
  add(entry: SavedPiece, shape: PieceShape, id = nextId++): PieceBody {
    const body = new PieceBody(this.env, this.settings, id, entry, shape);
    Object.assign(entry, { model: shape.model, bytes: shape.bytes, volumes: shape.volumes });
    this.saved?.entries.add(entry);
    this.bodies.set(entry, body);
    this.byId.set(id, body);
    for (const id of body.rigid.colliderIds) this.byCollider.set(id, body);
    body.addedAt = ++this.changes;
    this.queueEvent('add', body.piece);
    return body;
  }

  /** Takes a piece out. With the default `revision` it is hidden at once. `dust` is what a broken piece lost. */
  remove(
    body: PieceBody,
    cause: RemovalCause,
    revision = body.piece.revision,
    fragments: readonly PieceBody[] = [],
    dust: Volumes = {},
  ): void {
    if (body.fragments) return;
    const { entry, piece } = body;
    body.end(fragments);
    const removed = { ...(cause === 'removed' ? body.shape.volumes : dust) };
    this.saved?.delete(entry, removed);
    this.bodies.delete(entry);
    this.byId.delete(piece.id);
    for (const id of body.rigid.colliderIds) this.byCollider.delete(id);
    this.removals.set(piece.id, { cause, revision });
    if (this.removals.size > MAX_PIECES) this.removals.delete(this.removals.keys().next().value as number);
    this.changes++;
    this.queueEvent('remove', { piece, cause, revision, removed });
  }

  /** Warns once for each origin. A replica is silent, since the server's pieces may be anywhere. */
  warnIfOutOfRange(body: PieceBody): void {
    const { physics } = this.env;
    if (!body.isOutOfRange || this.settings.replica || this.warnedAt === physics.origin) return;
    this.warnedAt = physics.origin;
    this.queueEvent('error', physics.outOfRangeError(body.center));
  }

  queueEvent<K extends keyof DestructionEvents<unknown>>(event: K, payload: DestructionEvents<unknown>[K]): void {
    this.queuedEvents.push(() => this.events.emit(event, payload));
  }

  /** Emits the queued events. Listeners may do anything, so call this only once a change is complete. */
  flushEvents(): void {
    if (this.flushedChanges !== this.changes) {
      this.flushedChanges = this.changes;
      this.saved?.changed();
      this.onChange();
    }
    while (this.queuedEvents.length > 0) this.queuedEvents.shift()?.();
  }

  /** Makes `idle` wait for a job. */
  track<Result>(job: Promise<Result>): Promise<Result> {
    const end = (): void => void this.work.delete(ended);
    const ended = job.then(end, end);
    this.work.add(ended);
    return job;
  }

  /** Tracks a job that no caller awaits, and reports its failure as an `error` event. */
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
      // An edit that is on its way may detach more pieces.
      if (this.isOpen) await this.env.host.inTurn(async () => {});
    } while (this.work.size > 0);
  }

  /** Removes the bodies. `SavedPieces` keeps the pieces themselves. */
  dispose(): void {
    this.isDisposed = true;
    for (const body of this.bodies.values()) body.end([]);
    for (const map of [this.bodies, this.byId, this.byCollider, this.removals]) map.clear();
    this.queuedEvents.length = 0;
    this.events.clear();
    this.geometry.dispose();
  }
}
