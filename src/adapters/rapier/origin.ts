// Rapier keeps positions in float32, so its coordinates are relative to an origin that the game keeps near the action.
import { KarstError } from '../../base/error.js';
import { MAX_COORDINATE } from '../../base/limits.js';
import { add, largestComponent, length, subtract, type Vec3 } from '../../base/maths/vector.js';
import type { RapierWorld } from './rapier-api.js';

/**
 * The range on each axis, in Rapier's length units. Further out, a float32 cannot hold a solver step at walking pace.
 */
const RANGE = 32_768;
/** In seconds. A body that would cover its distance from the origin sooner is fast enough for its floats, to 3%. */
const FAST_ENOUGH = 2000;

export class PhysicsOrigin {
  constructor(
    private readonly rapierWorld: RapierWorld,
    /** The point of the world that is Rapier's (0, 0, 0). */
    public position: Vec3,
    private readonly voxelSize: number,
  ) {}

  /** How far from the origin Rapier can move a body, in metres on each axis. */
  get range(): number {
    return RANGE * this.rapierWorld.lengthUnit;
  }

  toWorld(point: Vec3): Vec3 {
    return add(point, this.position);
  }

  toRapier(point: Vec3): Vec3 {
    return subtract(point, this.position);
  }

  /** How far a point of the world is from the origin, along the axis on which it is farthest. */
  distanceTo(point: Vec3): number {
    return largestComponent(this.toRapier(point));
  }

  isTooFar(point: Vec3): boolean {
    return this.distanceTo(point) > this.range;
  }

  /**
   * The error for a body that Rapier cannot move correctly at `point`. A body that falls for ever, or has left the
   * world, gets none.
   */
  rangeErrorFor(point: Vec3, velocity: Vec3): KarstError | null {
    if (!this.isTooFar(point) || length(velocity) * FAST_ENOUGH > this.distanceTo(point)) return null;
    if (largestComponent(point) > MAX_COORDINATE * this.voxelSize) return null;
    return this.tooFarError('A body', point, 'Move the origin near it with `physics.setOrigin`, or disable the body.');
  }

  tooFarError(subject: string, point: Vec3, remedy: string): KarstError {
    const where = `${Math.round(this.distanceTo(point))} m from the physics origin`;
    const why = `past the limit of ${this.range} m within which Rapier can move it`;
    return new KarstError('limit', `${subject} is ${where}, ${why}. ${remedy}`);
  }
}
