// Follows a server's pieces. A message takes effect in the commit that brings the terrain to its revision, and that
// commit waits for the message's meshes, so a piece and the hole that it leaves come together.
import { length, subtract } from '../../../base/maths/vector.js';
import type { PieceShape } from '../../../features/destruction/geometry/types.js';
import { angleBetween, type Motion } from './motion.js';
import type { Rig } from './rig.js';
import type { Roster } from './roster.js';
import { type Description, type Message, readMessage } from './wire.js';

/** Of the messages that wait for the terrain. Each is whole, so the oldest can give way. */
const MAX_WAITING = 256;
/** In voxels: a piece at rest that is this near to its place is left asleep. */
const TOLERANCE = 0.02;

interface Waiting {
  readonly message: Message;
  readonly meshing: Promise<unknown>;
  isReady: boolean;
}

export class Replica {
  private last: Message | null = null;
  private readonly waiting: Waiting[] = [];
  private readonly jobs = new WeakMap<Description, Promise<void>>();
  private readonly shapes = new WeakMap<Description, PieceShape>();

  constructor(private readonly roster: Roster) {}

  async sync(bytes: Uint8Array): Promise<void> {
    const { roster, waiting } = this;
    const message = readMessage(bytes, this.last, roster.joint.world.voxelSize);
    this.last = message;
    const jobs = [...message.pieces.values()].map(({ description }) => this.mesh(description));
    const meshing = Promise.all(jobs).then(() => {
      next.isReady = true;
    });
    const next: Waiting = { message, meshing, isReady: false };
    if (waiting.push(next) > MAX_WAITING) waiting.shift();
    await meshing;
    roster.checkOpen();
    this.advance();
  }

  /** Before a commit. */
  prepare(): Promise<void> | undefined {
    const coming = this.roster.joint.host.revision + 1;
    const unready = this.waiting.filter(({ message, isReady }) => !isReady && message.revision <= coming);
    return unready.length > 0 ? Promise.all(unready.map(({ meshing }) => meshing)).then(() => {}) : undefined;
  }

  advance(): void {
    const { roster, waiting } = this;
    while (roster.isOpen && waiting[0]?.isReady && waiting[0].message.revision <= roster.joint.host.revision) {
      this.apply((waiting.shift() as Waiting).message);
    }
    roster.announce();
  }

  private mesh(description: Description): Promise<void> {
    const { model, scale } = description;
    const keep = (shape: PieceShape | null): void => void (shape && this.shapes.set(description, shape));
    const job =
      this.jobs.get(description) ??
      this.roster.cutter.prepare(model, { scale }).then(keep, (error) => this.roster.report(error));
    this.jobs.set(description, job);
    return job;
  }

  private apply({ pieces, departures }: Message): void {
    const { roster } = this;
    for (const [id, rig] of roster.byId) {
      const departure = departures.get(id);
      if (!pieces.has(id)) roster.remove(rig, departure?.cause ?? 'removed', departure?.revision);
    }
    for (const [id, { description, motion }] of pieces) {
      const [rig, shape] = [roster.byId.get(id), this.shapes.get(description)];
      if (rig) this.correct(rig, motion);
      else if (shape) roster.add({ ...description, motion, material: 0, cracks: 0 }, shape, id);
    }
  }

  private correct(rig: Rig, motion: Motion): void {
    if (!rig.hasBody) return;
    const own = rig.read();
    const apart =
      length(subtract(own.position, motion.position)) + rig.radius * angleBetween(own.rotation, motion.rotation);
    const isAtRest = length(motion.velocity) + length(motion.spin) === 0 && rig.body.isSleeping();
    if (!isAtRest || apart > TOLERANCE * this.roster.joint.world.voxelSize) rig.move(motion);
  }
}
