// Physics engines such as Rapier have no rolling resistance, so a round piece would roll for ever. Angular damping stands
// in for it.

import { clamp, length, type Vec3 } from '../../base/maths/vector.js';
import { contactsOf } from './ground-contact.js';
import type { PieceBody } from './piece-body.js';

/** In radians: a piece turns this far without resistance, which is more than toppling takes. */
const FREE_ANGLE = 2;
/** In seconds: how often a piece that has had no impact is tested for contacts. */
const TOUCH_PERIOD = 0.5;
/** In seconds: a piece that has lain still for longer, and then moves, has been pushed and starts afresh. */
const STILL_TIME = 0.5;
const DAMPING = { min: 2, max: 200 };
/**
 * Most tumbles are over within the delay, in seconds. After it, the coefficient of rolling resistance grows at that rate,
 * up to 1, so that rolling ends on any slope.
 */
const GROWTH = { delay: 4, rate: 0.1 };
/** In metres a second squared, for a game that applies gravity itself. */
const USUAL_GRAVITY = 9.81;
/** A ball of volume v has the radius 0.62 ∛v, and a torque of μ m g r slows its spin by 2.5 μ g / r. */
const SLOWING = 2.5 / 0.62;

export class RollingResistance {
  private hasTouched = false;
  private sinceContactTest = 0;
  /**
   * The radians turned since the piece first touched anything, and the seconds for which it has rolled past FREE_ANGLE.
   */
  private angle = 0;
  private seconds = 0;
  private wasStill = false;
  private isLocked = false;

  constructor(private readonly body: PieceBody) {}

  touch(): void {
    this.hasTouched = true;
  }

  /** Call it for each step in which the piece is awake. */
  update(spin: Vec3, step: number): void {
    const { body } = this;
    if (!this.hasTouched) {
      this.sinceContactTest += step;
      if (this.sinceContactTest < TOUCH_PERIOD) return;
      this.sinceContactTest = 0;
      this.hasTouched = contactsOf(body).length > 0;
      return;
    }
    const rate = length(spin);
    this.angle += rate * step;
    if (this.angle < FREE_ANGLE) return;
    const isStill = body.stillFor > STILL_TIME;
    if (!isStill) this.seconds = this.wasStill ? 0 : this.seconds + step;
    this.wasStill = isStill;
    const gravity = length(body.env.physics.gravity) || USUAL_GRAVITY;
    const slowing =
      (SLOWING * clamp(GROWTH.rate * (this.seconds - GROWTH.delay), 0, 1) * gravity) / Math.cbrt(body.shape.volume);
    const isHeld = slowing > DAMPING.max * rate;
    body.rigid.setAngularDamping(DAMPING.min + (isHeld || rate === 0 ? 0 : slowing / rate));
    // Damping only slows a spin, so on a slope the piece would creep on.
    this.lock(isHeld);
  }

  private lock(isLocked: boolean): void {
    if (isLocked === this.isLocked) return;
    this.isLocked = isLocked;
    this.body.rigid.lockRotation(isLocked);
  }
}
