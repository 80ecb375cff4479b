// Rapier keeps positions in float32, so its coordinates are relative to an origin that the game keeps near the action.
import { KarstError } from '../../base/error.js';
import { MAX_COORDINATE } from '../../base/limits.js';
import { add, largestComponent, length, subtract, type Vec3 } from '../../base/maths/vector.js';
import type { RapierWorld } from './rapier-api.js';

/** In Rapier's length units, on each axis. Further out, a float32 cannot hold a solver step at walking pace. */
const RANGE = 32_768;
/** In seconds. A body that would cover its distance from the origin sooner is fast enough for its floats, to 3%. */
const FAST_ENOUGH = 2000;

export class Origin {
  constructor(
    private readonly rapierWorld: RapierWorld,
    /** In the world's metres. */
    public position: Vec3,
    private readonly voxelSize: number,
  ) {}

  /** In metres. */
  get range(): number {
    return RANGE * this.rapierWorld.lengthUnit;
  }

  toWorld(point: Vec3): Vec3 {
    return add(point, this.position);
  }

  toRapier(point: Vec3): Vec3 {
    return subtract(point, this.position);
  }

  /** Of a point in the world. */
  distanceTo(point: Vec3): number {
    return largestComponent(this.toRapier(point));
  }

  isTooFar(point: Vec3): boolean {
    return this.distanceTo(point) > this.range;
  }

  /** The error for a body that cannot move rightly there. One that falls for ever, or has left the world, gets none. */
  refusalFor(point: Vec3, velocity: Vec3): KarstError | null {
    if (!this.isTooFar(point) || length(velocity) * FAST_ENOUGH > this.distanceTo(point)) return null;
    if (largestComponent(point) > MAX_COORDINATE * this.voxelSize) return null;
    return this.tooFar('A body', point, 'Move the origin near it with `physics.setOrigin`, or disable the body.');
  }

  tooFar(subject: string, point: Vec3, remedy: string): KarstError {
    const where = `${Math.round(this.distanceTo(point))} m from the physics origin`;
    const why = `past the limit of ${this.range} m within which Rapier can move it`;
    return new KarstError('limit', `${subject} is ${where}, ${why}. ${remedy}`);
  }
}
