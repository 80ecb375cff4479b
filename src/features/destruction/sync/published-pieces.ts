// A server's pieces as its clients are told of them. Each is read and encoded once, however many clients get it.
import { ByteWriter } from '../../../base/bytes.js';
import { toWorld } from '../../../base/maths/rotation.js';
import { distanceBetween, type Vec3 } from '../../../base/maths/vector.js';
import type { LivePieces } from '../live-pieces.js';
import type { Motion } from '../motion.js';
import type { PieceBody } from '../piece-body.js';
import { DESCRIBED, RESTING, writePiece } from './piece-codec.js';

/** In milliseconds: how long a reading of the motions serves, and how long a piece stays in one place to be at rest. */
const FRESH_FOR = 25;
const REST_AFTER = 250;
/** In metres a second: such a change of velocity is news even before it has moved the piece. */
const PUSH = 0.5;

/** One count for all pieces, so that a single number says how far a client has got. */
let lastVersion = 0;

export class PublishedPiece {
  /** The value of `lastVersion` when the piece was last published. */
  version = 0;
  center!: Vec3;
  private motion!: Motion;
  private isResting = false;
  private movedAt = 0;
  /** Without the description, and with it. */
  private encoded: (Uint8Array | undefined)[] = [];

  constructor(
    readonly body: PieceBody,
    private readonly writer: ByteWriter,
    now: number,
  ) {
    this.publish(body.read(), false, now);
  }

  /** Goes by distance and by the clock, so that neither a twitching heap nor a paused simulation costs any bytes. */
  refresh(now: number): void {
    const { body, motion: last } = this;
    const motion = body.read();
    if (!body.isSamePlace(last, motion) || distanceBetween(last.velocity, motion.velocity) > PUSH)
      this.publish(motion, false, now);
    else if (!this.isResting && now - this.movedAt >= REST_AFTER) this.publish(motion, true, this.movedAt);
  }

  bytes(isDescribed: boolean): Uint8Array {
    const { writer, encoded } = this;
    const known = encoded[Number(isDescribed)];
    if (known) return known;
    writer.clear();
    writePiece(writer, this.body, this.motion, (isDescribed ? DESCRIBED : 0) | (this.isResting ? RESTING : 0));
    encoded[Number(isDescribed)] = writer.finish();
    return this.bytes(isDescribed);
  }

  private publish(motion: Motion, isResting: boolean, movedAt: number): void {
    this.motion = motion;
    this.isResting = isResting;
    this.movedAt = movedAt;
    this.encoded = [];
    this.center = toWorld(motion, this.body.shape.center);
    this.version = ++lastVersion;
  }
}

export class PublishedPieces {
  private readonly byBody = new WeakMap<PieceBody, PublishedPiece>();
  private readonly writer = new ByteWriter();
  private readAt = -Infinity;
  private all: PublishedPiece[] = [];
  private changes = -1;

  constructor(readonly live: LivePieces) {}

  get version(): number {
    return lastVersion;
  }

  of(body: PieceBody): PublishedPiece {
    let piece = this.byBody.get(body);
    if (!piece) {
      piece = new PublishedPiece(body, this.writer, performance.now());
      this.byBody.set(body, piece);
    }
    return piece;
  }

  /** All the pieces, with their motions read again unless that has just been done. */
  current(): readonly PublishedPiece[] {
    const [{ byId, changes }, now] = [this.live, performance.now()];
    if (changes !== this.changes) this.all = Array.from(byId.values(), (body) => this.of(body));
    this.changes = changes;
    if (now - this.readAt < FRESH_FOR) return this.all;
    for (const piece of this.all) piece.refresh(now);
    this.readAt = performance.now();
    return this.all;
  }

  /** Has `current` start afresh, and holds no piece until then. */
  reset(): void {
    [this.all, this.changes, this.readAt] = [[], -1, -Infinity];
  }
}
