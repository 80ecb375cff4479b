// Looks at every piece in each update: has it landed, come to rest, or left for good?

import { type Quat, toWorld } from '../../../base/maths/rotation.js';
import { dot, length, norm, subtract, type Vec3, ZERO } from '../../../base/maths/vector.js';
import { isBreakable } from '../../../features/destruction/geometry/volumes.js';
import { contactsOf, isLost } from './footing.js';
import { angleBetween, type Motion, velocityAt } from './motion.js';
import type { Rig } from './rig.js';
import { Rolling } from './rolling.js';
import type { Roster } from './roster.js';

/** In metres a second: slower landings are not told of, unless they break something. */
const LEAST_LANDING = 3;
/** The share of its speed that a point must lose at a contact. One that brushes a pebble aside loses next to none. */
const LEAST_LOSS = 0.25;
/** In seconds: a landing lasts for some steps, and is told of once. */
const LANDING_TIME = 0.2;
/** Contacts are slow to read. Of the jolts that can break nothing, only this many are looked into in an update. */
const INSPECTIONS = 4;
/** A still piece stays within this many voxels, and this share of its radius, of one pose. */
const STILL = { voxels: 0.1, radii: 0.05 };
/**
 * A piece that is wedged, or has a corner through the ground, can rattle and creep for ever. It counts as still while it
 * takes that many seconds to stray that far: so many voxels, or that share of its radius up to so many length units.
 */
const WEDGED = { seconds: 5, voxels: 1.5, radii: 0.3, units: 1.5 };
/** In voxels: each time that a piece has gone this far, it is asked whether it will ever land. */
const JOURNEY = 1024;

export interface Landing {
  readonly point: Vec3;
  /** Of that point, along the contact's normal. */
  readonly speed: number;
}

interface Anchor {
  readonly center: Vec3;
  readonly rotation: Quat;
  readonly time: number;
}

interface Trail {
  /** At this update, and the one before. */
  now: Motion;
  before: Motion;
  wasAsleep: boolean;
  /** The poses that it has kept near since their times: by STILL, and by WEDGED. */
  anchor: Anchor;
  tether: Anchor;
  /** When it last strayed too fast to be wedged. */
  freeAt: number;
  milestone: Vec3;
  landedAt: number;
  landingSpeed: number;
  readonly rolling: Rolling;
}

/** A sudden change in a piece's motion, which only its contacts can tell from a push. */
interface Jolt {
  readonly rig: Rig;
  readonly trail: Trail;
  readonly speed: number;
}

const distance = (a: Vec3, b: Vec3): number => norm(a.x - b.x, a.y - b.y, a.z - b.z);

export class Watch {
  /** Simulated seconds. */
  time = 0;
  /** Whether any piece has moved since this was last cleared. */
  hasMoved = false;
  private readonly trails = new WeakMap<Rig, Trail>();

  constructor(
    private readonly roster: Roster,
    private readonly onLanding: (rig: Rig, landing: Landing) => void,
  ) {}

  update(): void {
    const { roster } = this;
    const seconds = roster.joint.rapierWorld.timestep;
    const fall = length(roster.joint.rapierWorld.gravity) * seconds;
    const jolts: Jolt[] = [];
    this.time += seconds;
    for (const rig of roster.rigs.values()) {
      if (!rig.hasBody) roster.remove(rig, 'removed');
      if (rig.isOutOfRange) rig.setOutOfRange(roster.joint.origin.isTooFar(rig.center));
      if (rig.heirs || rig.isFrozen || rig.isOutOfRange) continue;
      const trail = this.trailOf(rig);
      const isAsleep = rig.body.isSleeping();
      rig.stillFor += seconds;
      trail.before = trail.now;
      if (isAsleep && trail.wasAsleep) continue;
      trail.wasAsleep = isAsleep;
      trail.now = rig.read();
      if (rig.isAstray) roster.remove(rig, 'removed');
      if (rig.heirs) continue;
      const { now, before } = trail;
      // Both are bounds, for any point of it.
      const speed = length(before.velocity) + rig.radius * length(before.spin);
      const change = distance(now.velocity, before.velocity) + rig.radius * distance(now.spin, before.spin) - fall;
      const needed = this.neededFor(trail);
      if (change >= LEAST_LOSS * Math.max(needed, speed / 4) && Math.max(speed, change) >= needed) {
        jolts.push({ rig, trail, speed: Math.max(speed, change) });
      }
      trail.rolling.update(now.spin, seconds);
      this.follow(rig, trail);
    }
    this.inspect(jolts);
  }

  /** A landing may start with a graze, so a harder blow counts even while the last one lasts. */
  private neededFor({ landedAt, landingSpeed }: Trail): number {
    if (this.time - landedAt < LANDING_TIME) return 1.5 * landingSpeed;
    return Math.min(LEAST_LANDING, this.roster.settings.breakSpeed);
  }

  private inspect(jolts: Jolt[]): void {
    let spare = INSPECTIONS;
    for (const { rig, trail, speed } of jolts.sort((a, b) => b.rig.shape.mass - a.rig.shape.mass)) {
      if (rig.heirs) continue;
      trail.rolling.touch();
      const mayBreak = speed >= this.roster.settings.breakSpeed && isBreakable(rig.shape);
      const landing = mayBreak || spare-- > 0 ? this.hardestContact(rig, trail) : null;
      if (!landing || landing.speed < this.neededFor(trail)) continue;
      trail.landedAt = this.time;
      trail.landingSpeed = landing.speed;
      this.onLanding(rig, landing);
    }
  }

  private trailOf(rig: Rig): Trail {
    let trail = this.trails.get(rig);
    if (!trail) {
      const [now, { center }] = [rig.read(), rig];
      const anchor = { center, rotation: now.rotation, time: this.time };
      trail = {
        now,
        before: now,
        wasAsleep: false,
        anchor,
        tether: anchor,
        freeAt: this.time,
        rolling: new Rolling(rig),
        milestone: center,
        landedAt: -Infinity,
        landingSpeed: 0,
      };
      this.trails.set(rig, trail);
    }
    return trail;
  }

  /** By distance and not by Rapier's sleep, which one twitching piece denies to a whole heap. */
  private follow(rig: Rig, trail: Trail): void {
    const { roster } = this;
    const { voxelSize } = roster.joint.world;
    const { now } = trail;
    const center = toWorld(now, rig.shape.center);
    const strayed = (from: Anchor): number =>
      distance(center, from.center) + rig.radius * angleBetween(now.rotation, from.rotation);
    if (strayed(trail.anchor) <= Math.min(STILL.voxels * voxelSize, STILL.radii * rig.radius)) return;
    const { lengthUnit } = roster.joint.rapierWorld;
    const play = Math.max(WEDGED.voxels * voxelSize, Math.min(WEDGED.radii * rig.radius, WEDGED.units * lengthUnit));
    // One that had lain still has been pushed, and starts afresh.
    const isFree = strayed(trail.tether) > play || this.time - trail.anchor.time > WEDGED.seconds;
    trail.anchor = { center, rotation: now.rotation, time: this.time };
    if (isFree) trail.freeAt = this.time;
    if (isFree || this.time - trail.tether.time > WEDGED.seconds) trail.tether = trail.anchor;
    rig.stillFor = Math.max(this.time - trail.freeAt - WEDGED.seconds, 0);
    this.hasMoved = true;
    const isTooFar = roster.joint.origin.isTooFar(center);
    if (!isTooFar && distance(center, trail.milestone) < JOURNEY * voxelSize) return;
    trail.milestone = center;
    if (!roster.settings.replica && isLost(roster.joint, rig)) roster.remove(rig, 'removed');
    else if (isTooFar) {
      rig.setOutOfRange(true);
      roster.warnIfOutOfRange(rig);
    }
  }

  private hardestContact(rig: Rig, { before, now }: Trail): Landing | null {
    const { joint, byCollider } = this.roster;
    let hardest: Landing | null = null;
    for (const { point, normal, other } of contactsOf(joint, rig)) {
      const struck = byCollider.get(other.handle);
      const theirs = struck ? velocityAt(this.trailOf(struck).before, struck.shape.center, point) : ZERO;
      const own = velocityAt(before, rig.shape.center, point);
      const speed = dot(subtract(theirs, own), normal);
      const lost = dot(subtract(velocityAt(now, rig.shape.center, point), own), normal);
      if (lost >= LEAST_LOSS * speed && speed > (hardest?.speed ?? 0)) hardest = { point, speed };
    }
    return hardest;
  }
}
