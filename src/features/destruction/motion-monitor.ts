// Looks at every piece before each step, to find those that have landed, come to rest, or will never land.

import { angleBetween, type Quat, toWorld } from '../../base/maths/rotation.js';
import { distanceBetween, dot, length, subtract, type Vec3, ZERO } from '../../base/maths/vector.js';
import { isBreakable } from './geometry/piece-data.js';
import { contactsOf, isLost } from './ground-contact.js';
import type { LivePieces } from './live-pieces.js';
import { type Motion, velocityAt } from './motion.js';
import { isBeyondRange } from './physics.js';
import type { PieceBody } from './piece-body.js';
import { RollingResistance } from './rolling-resistance.js';

/** In metres a second: a slower landing gives no event, unless it breaks something. */
const LEAST_LANDING = 3;
/**
 * The share of its speed that a point must lose at a contact. A piece that brushes a pebble aside loses next to none.
 */
const LEAST_LOSS = 0.25;
/** In seconds: a landing lasts for several steps, and gives only one event in this time. */
const LANDING_TIME = 0.2;
/** Contacts are slow to read, so each update reads them for only this many pieces that are in no danger of breaking. */
const INSPECTIONS = 4;
/** A still piece stays within this many voxels, and this share of its radius, of one pose. */
const STILL = { voxels: 0.1, radii: 0.05 };
/**
 * A piece that is wedged, or has a corner through the ground, can rattle and creep for ever. It counts as still while it
 * takes that many seconds to stray that far: so many voxels, or that share of its radius up to so many length units.
 */
const WEDGED = { seconds: 5, voxels: 1.5, radii: 0.3, units: 1.5 };
/** In voxels: each time that a piece has gone this far, it is tested for whether it will ever land. */
const LOST_TEST_DISTANCE = 1024;

export interface Landing {
  readonly point: Vec3;
  /** The speed of that point along the contact's normal. */
  readonly speed: number;
}

interface TimedPose {
  readonly center: Vec3;
  readonly rotation: Quat;
  readonly time: number;
}

interface MotionHistory {
  /** The motion at this update, and at the one before. */
  now: Motion;
  before: Motion;
  wasAsleep: boolean;
  /** The poses that the piece has stayed near since their times: within STILL, and within WEDGED. */
  stillPose: TimedPose;
  wedgedPose: TimedPose;
  /** When the piece last moved too fast to be wedged. */
  freeAt: number;
  lostTestedAt: Vec3;
  landedAt: number;
  landingSpeed: number;
  readonly rolling: RollingResistance;
}

/** A sudden change in a piece's motion, which only its contacts can tell from a push. */
interface VelocityChange {
  readonly body: PieceBody;
  readonly history: MotionHistory;
  readonly speed: number;
}

export class MotionMonitor {
  /** Simulated seconds. */
  time = 0;
  /** Whether any piece has moved since this was last cleared. */
  hasMoved = false;
  private readonly histories = new WeakMap<PieceBody, MotionHistory>();

  constructor(
    private readonly live: LivePieces,
    private readonly onLanding: (body: PieceBody, landing: Landing) => void,
  ) {}

  update(): void {
    const { live } = this;
    const seconds = live.env.physics.timestep;
    const fall = length(live.env.physics.gravity) * seconds;
    const changes: VelocityChange[] = [];
    this.time += seconds;
    for (const body of live.bodies.values()) {
      if (!body.rigid.exists) live.remove(body, 'removed');
      if (body.isOutOfRange) body.setOutOfRange(isBeyondRange(live.env.physics, body.center));
      if (body.fragments || body.isFrozen || body.isOutOfRange || body.rigid.isWaiting) continue;
      const history = this.historyOf(body);
      const isAsleep = body.rigid.isSleeping();
      body.stillFor += seconds;
      history.before = history.now;
      if (isAsleep && history.wasAsleep) continue;
      history.wasAsleep = isAsleep;
      history.now = body.read();
      if (body.isInvalid) live.remove(body, 'removed');
      if (body.fragments) continue;
      const { now, before } = history;
      // The speed and its change are upper bounds for any point of the piece.
      const speed = length(before.velocity) + body.radius * length(before.spin);
      const change =
        distanceBetween(now.velocity, before.velocity) + body.radius * distanceBetween(now.spin, before.spin) - fall;
      const needed = this.landingThreshold(history);
      if (change >= LEAST_LOSS * Math.max(needed, speed / 4) && Math.max(speed, change) >= needed) {
        changes.push({ body, history, speed: Math.max(speed, change) });
      }
      history.rolling.update(now.spin, seconds);
      this.trackRest(body, history);
    }
    this.findLandings(changes);
  }

  /** A landing may start with a graze, so a harder blow counts even while the last one lasts. */
  private landingThreshold({ landedAt, landingSpeed }: MotionHistory): number {
    if (this.time - landedAt < LANDING_TIME) return 1.5 * landingSpeed;
    return Math.min(LEAST_LANDING, this.live.settings.breakSpeed);
  }

  private findLandings(changes: VelocityChange[]): void {
    let spare = INSPECTIONS;
    for (const { body, history, speed } of changes.sort((a, b) => b.body.shape.mass - a.body.shape.mass)) {
      if (body.fragments) continue;
      history.rolling.touch();
      const mayBreak = speed >= this.live.settings.breakSpeed && isBreakable(body.shape);
      const landing = mayBreak || spare-- > 0 ? this.hardestContact(body, history) : null;
      if (!landing || landing.speed < this.landingThreshold(history)) continue;
      history.landedAt = this.time;
      history.landingSpeed = landing.speed;
      this.onLanding(body, landing);
    }
  }

  private historyOf(body: PieceBody): MotionHistory {
    let history = this.histories.get(body);
    if (!history) {
      const [now, { center }] = [body.read(), body];
      const stillPose = { center, rotation: now.rotation, time: this.time };
      history = {
        now,
        before: now,
        wasAsleep: false,
        stillPose,
        wedgedPose: stillPose,
        freeAt: this.time,
        rolling: new RollingResistance(body),
        lostTestedAt: center,
        landedAt: -Infinity,
        landingSpeed: 0,
      };
      this.histories.set(body, history);
    }
    return history;
  }

  /**
   * Updates `stillFor`. It goes by distance and not by the engine's sleep, which one twitching piece denies to a whole
   * heap.
   */
  private trackRest(body: PieceBody, history: MotionHistory): void {
    const { live } = this;
    const { voxelSize } = live.env;
    const { now } = history;
    const center = toWorld(now, body.shape.center);
    const strayed = (from: TimedPose): number =>
      distanceBetween(center, from.center) + body.radius * angleBetween(now.rotation, from.rotation);
    if (strayed(history.stillPose) <= Math.min(STILL.voxels * voxelSize, STILL.radii * body.radius)) return;
    const { lengthUnit } = live.env.physics;
    const wedgedRange = Math.max(
      WEDGED.voxels * voxelSize,
      Math.min(WEDGED.radii * body.radius, WEDGED.units * lengthUnit),
    );
    // A piece that had lain still has been pushed, and starts afresh.
    const isFree = strayed(history.wedgedPose) > wedgedRange || this.time - history.stillPose.time > WEDGED.seconds;
    history.stillPose = { center, rotation: now.rotation, time: this.time };
    if (isFree) history.freeAt = this.time;
    if (isFree || this.time - history.wedgedPose.time > WEDGED.seconds) history.wedgedPose = history.stillPose;
    body.stillFor = Math.max(this.time - history.freeAt - WEDGED.seconds, 0);
    this.hasMoved = true;
    const isTooFar = isBeyondRange(live.env.physics, center);
    if (!isTooFar && distanceBetween(center, history.lostTestedAt) < LOST_TEST_DISTANCE * voxelSize) return;
    const lost = !live.settings.replica && isLost(body);
    if (lost === undefined) return;
    history.lostTestedAt = center;
    if (lost) live.remove(body, 'removed');
    else if (isTooFar) {
      body.setOutOfRange(true);
      live.warnIfOutOfRange(body);
    }
  }

  private hardestContact(body: PieceBody, { before, now }: MotionHistory): Landing | null {
    const { byCollider } = this.live;
    let hardest: Landing | null = null;
    for (const { point, normal, otherColliderId } of contactsOf(body)) {
      const struck = byCollider.get(otherColliderId);
      const theirs = struck ? velocityAt(this.historyOf(struck).before, struck.shape.center, point) : ZERO;
      const own = velocityAt(before, body.shape.center, point);
      const speed = dot(subtract(theirs, own), normal);
      const lost = dot(subtract(velocityAt(now, body.shape.center, point), own), normal);
      if (lost >= LEAST_LOSS * speed && speed > (hardest?.speed ?? 0)) hardest = { point, speed };
    }
    return hardest;
  }
}
