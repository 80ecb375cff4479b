// Bounding boxes for culling and sorting chunks.
import type { Box3, Matrix4 } from 'three';
import type { Planes } from '../local-frustum.js';

/** Numbers for each box: its centre, then its half size. */
const STRIDE = 6;

/** Boxes in one typed array, because every pass tests thousands, and `Box3` objects lie scattered in memory. */
export class BoxArray {
  private readonly values: Float64Array;

  constructor(capacity: number) {
    this.values = new Float64Array(STRIDE * capacity);
  }

  /** Stores the axis-aligned bounds of a box that the matrix transforms. */
  set(index: number, { min, max }: Box3, { elements }: Matrix4): void {
    const x = (max.x - min.x) / 2;
    const y = (max.y - min.y) / 2;
    const z = (max.z - min.z) / 2;
    for (let axis = 0; axis < 3; axis++) {
      const byX = elements[axis];
      const byY = elements[4 + axis];
      const byZ = elements[8 + axis];
      const at = STRIDE * index + axis;
      this.values[at] = byX * (min.x + x) + byY * (min.y + y) + byZ * (min.z + z) + elements[12 + axis];
      this.values[at + 3] = Math.abs(byX) * x + Math.abs(byY) * y + Math.abs(byZ) * z;
    }
  }

  intersects(index: number, planes: Planes): boolean {
    const { values } = this;
    const at = STRIDE * index;
    for (let i = 0; i < planes.length; i += 4) {
      const x = planes[i];
      const y = planes[i + 1];
      const z = planes[i + 2];
      const reach = Math.abs(x) * values[at + 3] + Math.abs(y) * values[at + 4] + Math.abs(z) * values[at + 5];
      if (x * values[at] + y * values[at + 1] + z * values[at + 2] + planes[i + 3] + reach < 0) return false;
    }
    return true;
  }

  /** How far a box's centre lies in front of the camera, given the matrix that leads to view space. */
  depthOf(index: number, { elements }: Matrix4): number {
    const { values } = this;
    const at = STRIDE * index;
    return -(elements[2] * values[at] + elements[6] * values[at + 1] + elements[10] * values[at + 2] + elements[14]);
  }
}
