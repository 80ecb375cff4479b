// Follows a server's pieces. A message takes effect in the commit that brings the terrain to its revision, and that
// commit waits for the message's meshes, so a piece and the hole that it leaves come together.

import { angleBetween } from '../../base/maths/rotation.js';
import { distanceBetween, length } from '../../base/maths/vector.js';
import type { PieceShape } from './geometry/piece-data.js';
import type { LivePieces } from './live-pieces.js';
import type { Motion } from './motion.js';
import type { PieceBody } from './piece-body.js';
import { type PieceDescription, readMessage, type SyncMessage } from './sync-message.js';

/** The most messages that wait for the terrain. Each lists every piece, so the oldest can be dropped. */
const MAX_WAITING = 256;
/** In voxels: a piece at rest that is this near to its place is left asleep. */
const TOLERANCE = 0.02;

interface WaitingMessage {
  readonly message: SyncMessage;
  readonly meshing: Promise<unknown>;
  isReady: boolean;
}

export class Replica {
  private last: SyncMessage | null = null;
  private readonly waiting: WaitingMessage[] = [];
  private readonly jobs = new WeakMap<PieceDescription, Promise<void>>();
  private readonly shapes = new WeakMap<PieceDescription, PieceShape>();

  constructor(private readonly live: LivePieces) {}

  async sync(bytes: Uint8Array): Promise<void> {
    const { live, waiting } = this;
    const message = readMessage(bytes, this.last, live.env.voxelSize);
    this.last = message;
    const jobs = [...message.pieces.values()].map(({ description }) => this.mesh(description));
    const meshing = Promise.all(jobs).then(() => {
      next.isReady = true;
    });
    const next: WaitingMessage = { message, meshing, isReady: false };
    if (waiting.push(next) > MAX_WAITING) waiting.shift();
    await meshing;
    live.checkOpen();
    this.advance();
  }

  /** Called before a commit, which then waits for the meshes of the messages that it brings into effect. */
  prepare(): Promise<void> | undefined {
    const coming = this.live.env.host.revision + 1;
    const unready = this.waiting.filter(({ message, isReady }) => !isReady && message.revision <= coming);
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

  private apply({ pieces, removals }: SyncMessage): void {
    const { live } = this;
    for (const [id, body] of live.byId) {
      const removal = removals.get(id);
      if (!pieces.has(id)) live.remove(body, removal?.cause ?? 'removed', removal?.revision);
    }
    for (const [id, { description, motion }] of pieces) {
      const [body, shape] = [live.byId.get(id), this.shapes.get(description)];
      if (body) this.correct(body, motion);
      else if (shape) live.add({ ...description, motion, material: 0, cracks: 0 }, shape, id);
    }
  }

  private correct(body: PieceBody, motion: Motion): void {
    if (!body.rigid.exists) return;
    const own = body.read();
    const apart =
      distanceBetween(own.position, motion.position) + body.radius * angleBetween(own.rotation, motion.rotation);
    const isAtRest = length(motion.velocity) + length(motion.spin) === 0 && body.rigid.isSleeping();
    if (!isAtRest || apart > TOLERANCE * this.live.env.voxelSize) body.move(motion);
  }
}
