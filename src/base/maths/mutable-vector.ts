// A vector that is changed in place, for code that runs in every frame and must not allocate.
import type { Vec3 } from './vector.js';

/**
 * A class has a shape of its own in the engine, so its fields stay unboxed whatever other `{ x, y, z }` objects hold.
 * Each method rounds exactly as the method of that name in three.js's Vector3 does.
 */
export class MutableVec3 implements Vec3 {
  x = 0;
  y = 0;
  z = 0;

  set(x: number, y: number, z: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  copy(from: Vec3): this {
    this.x = from.x;
    this.y = from.y;
    this.z = from.z;
    return this;
  }

  fromArray(values: ArrayLike<number>, at: number): this {
    this.x = values[at];
    this.y = values[at + 1];
    this.z = values[at + 2];
    return this;
  }

  add(other: Vec3): this {
    this.x += other.x;
    this.y += other.y;
    this.z += other.z;
    return this;
  }

  sub(other: Vec3): this {
    this.x -= other.x;
    this.y -= other.y;
    this.z -= other.z;
    return this;
  }

  multiplyScalar(factor: number): this {
    this.x *= factor;
    this.y *= factor;
    this.z *= factor;
    return this;
  }

  /** Multiplies by the reciprocal, so the last bit can differ from that of `divide` in vector.ts. */
  divideScalar(divisor: number): this {
    return this.multiplyScalar(1 / divisor);
  }

  /** A zero vector stays zero. */
  normalize(): this {
    return this.divideScalar(Math.sqrt(this.x * this.x + this.y * this.y + this.z * this.z) || 1);
  }

  round(): this {
    return this.set(Math.round(this.x), Math.round(this.y), Math.round(this.z));
  }

  equals(other: Vec3): boolean {
    return this.x === other.x && this.y === other.y && this.z === other.z;
  }

  distanceTo(other: Vec3): number {
    const x = this.x - other.x;
    const y = this.y - other.y;
    const z = this.z - other.z;
    return Math.sqrt(x * x + y * y + z * z);
  }
}
