// Where the sun stands at an hour, on a flat world or a round one.
import { MathUtils, Quaternion, Vector3 } from 'three';

const Y = new Vector3(0, 1, 0);
/** In radians: the sun's height at noon, and its bearing from +z toward +x at a sky's own hour. */
const [NOON_ELEVATION, BEARING] = [MathUtils.degToRad(62), Math.atan2(0.2, 0.85)];
/** The sun of a round world is put back when its height at the eye is off by this share of its own, or by the least. */
const [DRIFT_SHARE, LEAST_DRIFT] = [0.7, MathUtils.degToRad(3)];
/** In radians a second. */
const SWING = 0.25;

const [local, turn] = [new Vector3(), new Quaternion()];

/** The way to the sun where up is +y and noon is toward +z. */
function atHour(hour: number, target: Vector3): Vector3 {
  const angle = ((hour - 12) * Math.PI) / 12;
  return target.set(
    -Math.sin(angle),
    Math.cos(angle) * Math.sin(NOON_ELEVATION),
    Math.cos(angle) * Math.cos(NOON_ELEVATION),
  );
}

export const elevationAt = (hour: number): number => Math.asin(atHour(hour, local).y);

export class SunPath {
  readonly towardSun = new Vector3();
  /** The turn about +y that gives the sun its bearing at the sky's own hour. */
  private readonly bearing: number;
  /** From +y to the up for which the hour holds: as it is, and where it is heading. */
  private readonly frame = new Quaternion();
  private readonly goal = new Quaternion();
  private hasStarted = false;

  constructor(ownHour: number) {
    const { x, z } = atHour(ownHour, local);
    this.bearing = BEARING - Math.atan2(x, z);
  }

  /**
   * On a round world the hour is that at the eye. A moving sun makes shadows crawl, so it swings over only when the eye
   * has gone far around the world.
   */
  update(hour: number, up: Vector3, seconds: number): void {
    const wanted = elevationAt(hour);
    atHour(hour, local).applyAxisAngle(Y, this.bearing);
    const drift = Math.PI / 2 - this.towardSun.copy(local).applyQuaternion(this.goal).angleTo(up) - wanted;
    if (!this.hasStarted || Math.abs(drift) > Math.max(DRIFT_SHARE * Math.abs(wanted), LEAST_DRIFT)) {
      this.goal.premultiply(turn.setFromUnitVectors(this.towardSun.copy(Y).applyQuaternion(this.goal), up)).normalize();
    }
    this.frame.rotateTowards(this.goal, this.hasStarted ? SWING * seconds : Infinity);
    this.hasStarted = true;
    this.towardSun.copy(local).applyQuaternion(this.frame);
  }
}
