// Follows a server's pieces. A message takes effect in the commit that brings the terrain to its revision, and that
// commit waits for the message's meshes, so a piece and the hole that it leaves come together.

import { length } from '../../../base/maths/vector.js';
import type { Uncommitted } from '../../../world/extension.js';
import type { PieceShape } from '../geometry/piece-data.js';
import { type LivePieces, UNLOADED } from '../live-pieces.js';
import type { PieceBody } from '../piece-body.js';
import type { PieceDescription, PieceState, SyncMessage } from './piece-codec.js';

/** The most messages that wait for the terrain. Each lists every piece, so the oldest can be dropped. */
const MAX_WAITING = 256;

interface WaitingMessage {
  readonly message: SyncMessage;
  readonly meshing: Promise<unknown>;
  isReady: boolean;
}

export class Replica {
  /** The pieces of the last message that was taken, and of the last that was applied. */
  latest: SyncMessage['pieces'] = new Map();
  private applied = this.latest;
  private readonly waiting: WaitingMessage[] = [];
  private readonly jobs = new WeakMap<PieceDescription, Promise<void>>();
  private readonly shapes = new WeakMap<PieceDescription, PieceShape>();

  constructor(private readonly live: LivePieces) {}

  async take(message: SyncMessage): Promise<void> {
    const { live, waiting } = this;
    this.latest = message.pieces;
    const unmeshed = [...message.pieces.values()].filter(({ description }) => !this.shapes.has(description));
    const meshing = Promise.all(unmeshed.map(({ description }) => this.mesh(description))).then(() => {
      next.isReady = true;
    });
    const next: WaitingMessage = { message, meshing, isReady: false };
    if (waiting.push(next) > MAX_WAITING) waiting.shift();
    await meshing;
    live.checkOpen();
    this.advance();
  }

  /** Forgets the messages whose terrain may never come. */
  dropWaiting(): void {
    this.waiting.length = 0;
    this.latest = this.applied;
  }

  /** Called before a commit, which then waits for the meshes of the messages that belong to its edits. */
  prepare({ revision }: Uncommitted): Promise<void> | undefined {
    const now = this.live.env.host.revision;
    // A client's own edit brings no new revision, and shows at once.
    if (revision === now) return undefined;
    const isDue = ({ message }: WaitingMessage): boolean =>
      message.precedesEdit && message.revision <= (revision ?? now + 1);
    const unready = this.waiting.slice(0, this.waiting.findLastIndex(isDue) + 1).filter(({ isReady }) => !isReady);
    return unready.length > 0 ? Promise.all(unready.map(({ meshing }) => meshing)).then(() => {}) : undefined;
  }

  /** Applies the messages whose revision the terrain has reached. */
  advance(): void {
    const { live, waiting } = this;
    while (live.isOpen && waiting[0]?.isReady && waiting[0].message.revision <= live.env.host.revision) {
      this.apply((waiting.shift() as WaitingMessage).message);
    }
    live.flushEvents();
  }

  private mesh(description: PieceDescription): Promise<void> {
    const { model, scale } = description;
    const keep = (shape: PieceShape | null): void => void (shape && this.shapes.set(description, shape));
    const job =
      this.jobs.get(description) ??
      this.live.geometry.prepare(model, { scale }).then(keep, (error) => this.live.report(error));
    this.jobs.set(description, job);
    return job;
  }

  private apply({ pieces, removals, explosions }: SyncMessage): void {
    const { live, applied } = this;
    this.applied = pieces;
    for (const [id, body] of live.byId) {
      if (pieces.get(id)?.description === applied.get(id)?.description) continue;
      // Only a joined world is told of fewer pieces than its server has.
      const removal = removals.get(id) ?? (live.env.host.serving ? undefined : UNLOADED);
      live.remove(body, removal?.cause ?? 'removed', removal?.revision);
    }
    for (const [id, state] of pieces) {
      const { description, motion, isResting } = state;
      const [body, shape] = [live.byId.get(id), this.shapes.get(description)];
      if (body && state !== applied.get(id)) this.correct(body, state);
      if (body || !shape) continue;
      const added = live.add({ ...description, motion, material: 0, cracks: 0 }, shape, id);
      if (isResting) added.freeze();
    }
    for (const impact of explosions) live.queueEvent('impact', impact);
  }

  /** A resting piece is held in place, since nothing would tell the replica that its own copy had been pushed away. */
  private correct(body: PieceBody, { motion, isResting }: PieceState): void {
    if (!body.rigid.exists) return;
    const isAsleep = length(motion.velocity) + length(motion.spin) === 0 && body.rigid.isSleeping();
    if (!isResting) body.unfreeze();
    if (!isAsleep || !body.isSamePlace(body.read(), motion)) body.move(motion);
    if (isResting) body.freeze();
  }
}
