import type { Box3, Frustum, Matrix4, Vector3 } from 'three';

/** The middle and the half size of each. */
const STRIDE = 6;

/** Boxes by number, in one array: every pass tests thousands, and three's `Box3`s lie scattered in memory. */
export class Boxes {
  private readonly values: Float64Array;

  constructor(capacity: number) {
    this.values = new Float64Array(STRIDE * capacity);
  }

  set(index: number, { min, max }: Box3, offset: Vector3): void {
    for (let axis = 0; axis < 3; axis++) {
      const half = (max.getComponent(axis) - min.getComponent(axis)) / 2;
      this.values[STRIDE * index + axis] = min.getComponent(axis) + half + offset.getComponent(axis);
      this.values[STRIDE * index + axis + 3] = half;
    }
  }

  meets(index: number, { planes }: Frustum): boolean {
    const { values } = this;
    const at = STRIDE * index;
    for (let i = 0; i < planes.length; i++) {
      const {
        normal: { x, y, z },
        constant,
      } = planes[i];
      const reach = Math.abs(x) * values[at + 3] + Math.abs(y) * values[at + 4] + Math.abs(z) * values[at + 5];
      if (x * values[at] + y * values[at + 1] + z * values[at + 2] + constant + reach < 0) return false;
    }
    return true;
  }

  /** How far the middle lies ahead of a camera. */
  depthOf(index: number, { elements }: Matrix4): number {
    const { values } = this;
    const at = STRIDE * index;
    return -(elements[2] * values[at] + elements[6] * values[at + 1] + elements[10] * values[at + 2] + elements[14]);
  }
}
