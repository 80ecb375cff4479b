// Which triangles touch which cubes: the separating axes of Akenine-Möller, "Fast 3D Triangle-Box Overlap Testing".
import type { Cube } from './block-grid.js';
import { type Corners, firstIntegers, highest, lowest } from './triangles.js';

/** In voxels. For a triangle whose box is smaller, that box is nearly as good a guide as the separating axes. */
const SMALL_SIDE = 4;

/** The triangle in hand, relative to the centre of the cube. */
const local = new Float64Array(9);

/** Tries the cross products of the triangle's edges with the cube's, and the triangle's normal. */
function isSeparated(half: number): boolean {
  let planeOffset = 0;
  let planeReach = 0;
  for (let axis = 0; axis < 3; axis++) {
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    const normal =
      (local[3 + u] - local[u]) * (local[6 + v] - local[v]) - (local[3 + v] - local[v]) * (local[6 + u] - local[u]);
    planeOffset += normal * local[axis];
    planeReach += Math.abs(normal) * half;
    for (let from = 0; from < 9; from += 3) {
      const to = (from + 3) % 9;
      const edgeU = local[to + u] - local[from + u];
      const edgeV = local[to + v] - local[from + v];
      const edge = edgeU * local[from + v] - edgeV * local[from + u];
      const apex = edge + normal;
      const reach = (Math.abs(edgeU) + Math.abs(edgeV)) * half;
      if ((edge > reach && apex > reach) || (edge < -reach && apex < -reach)) return true;
    }
  }
  return Math.abs(planeOffset) > planeReach;
}

const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

/** Narrows lists of triangles down to cubes, so that each child in an octree gets only its own. */
export class OverlapFilter {
  readonly all: Uint32Array;
  /** Per triangle: its lowest corner, then its highest. */
  private readonly boxes: Float32Array;
  private readonly kept: Uint32Array;

  constructor(
    private readonly corners: Corners,
    count: number,
  ) {
    this.all = firstIntegers(count);
    this.kept = new Uint32Array(count);
    this.boxes = new Float32Array(count * 6);
    for (let triangle = 0; triangle < count; triangle++) {
      for (let axis = 0; axis < 3; axis++) {
        this.boxes[triangle * 6 + axis] = lowest(corners, triangle * 9 + axis);
        this.boxes[triangle * 6 + 3 + axis] = highest(corners, triangle * 9 + axis);
      }
    }
  }

  /** Those of `triangles` that touch the cube from (x, y, z) with the given side, grown by `margin` all round. */
  within(triangles: Uint32Array, x: number, y: number, z: number, side: number, margin: number): Uint32Array {
    const { boxes, kept } = this;
    const half = side / 2 + margin;
    const centreX = x + side / 2;
    const centreY = y + side / 2;
    const centreZ = z + side / 2;
    let count = 0;
    for (let i = 0; i < triangles.length; i++) {
      const triangle = triangles[i];
      const box = triangle * 6;
      if (boxes[box] - centreX > half || centreX - boxes[box + 3] > half) continue;
      if (boxes[box + 1] - centreY > half || centreY - boxes[box + 4] > half) continue;
      if (boxes[box + 2] - centreZ > half || centreZ - boxes[box + 5] > half) continue;
      let axesOutside = 0;
      if (centreX - boxes[box] > half || boxes[box + 3] - centreX > half) axesOutside++;
      if (centreY - boxes[box + 1] > half || boxes[box + 4] - centreY > half) axesOutside++;
      if (centreZ - boxes[box + 2] > half || boxes[box + 5] - centreZ > half) axesOutside++;
      // A triangle that sticks out along one axis only is sure to touch.
      if (axesOutside > 1 && this.misses(triangle, centreX, centreY, centreZ, half)) continue;
      kept[count++] = triangle;
    }
    return kept.slice(0, count);
  }

  /**
   * Deals the triangles near a cube of samples out to its eight children, in one pass. Each gets those that come within
   * `margin` of its samples, and perhaps a few small ones that just fail to.
   */
  split(triangles: Uint32Array, cube: Cube, margin: number): Uint32Array[] {
    const octants = this.kept;
    const counts = new Int32Array(8);
    this.markOctants(triangles, cube, margin, counts);
    const lists = Array.from(counts, (count) => new Uint32Array(count));
    counts.fill(0);
    for (let i = 0; i < triangles.length; i++) {
      for (let left = octants[i]; left !== 0; left &= left - 1) {
        const octant = lowestBit(left);
        lists[octant][counts[octant]++] = triangles[i];
      }
    }
    return lists;
  }

  /** Leaves in `kept` a bit for each octant that a triangle goes to, and counts them. */
  private markOctants(triangles: Uint32Array, [x, y, z, side]: Cube, margin: number, counts: Int32Array): void {
    const { boxes, kept } = this;
    const step = side / 2;
    const centre = (step - 1) / 2;
    const lowerEnd = step - 1 + margin;
    const upperStart = step - margin;
    for (let i = 0; i < triangles.length; i++) {
      const box = triangles[i] * 6;
      const lowX = boxes[box] - x;
      const lowY = boxes[box + 1] - y;
      const lowZ = boxes[box + 2] - z;
      const highX = boxes[box + 3] - x;
      const highY = boxes[box + 4] - y;
      const highZ = boxes[box + 5] - z;
      let octants =
        ((lowX <= lowerEnd ? 0x55 : 0) | (highX >= upperStart ? 0xaa : 0)) &
        ((lowY <= lowerEnd ? 0x33 : 0) | (highY >= upperStart ? 0xcc : 0)) &
        ((lowZ <= lowerEnd ? 0x0f : 0) | (highZ >= upperStart ? 0xf0 : 0));
      const isLarge = highX - lowX > SMALL_SIDE || highY - lowY > SMALL_SIDE || highZ - lowZ > SMALL_SIDE;
      for (let left = octants; left !== 0; left &= left - 1) {
        const octant = lowestBit(left);
        if (isLarge) {
          const centreX = x + centre + (octant & 1) * step;
          const centreY = y + centre + ((octant >> 1) & 1) * step;
          const centreZ = z + centre + (octant >> 2) * step;
          if (this.misses(triangles[i], centreX, centreY, centreZ, centre + margin)) {
            octants ^= 1 << octant;
            continue;
          }
        }
        counts[octant]++;
      }
      kept[i] = octants;
    }
  }

  private misses(triangle: number, centreX: number, centreY: number, centreZ: number, half: number): boolean {
    const { corners } = this;
    for (let corner = 0; corner < 9; corner += 3) {
      local[corner] = corners[triangle * 9 + corner] - centreX;
      local[corner + 1] = corners[triangle * 9 + corner + 1] - centreY;
      local[corner + 2] = corners[triangle * 9 + corner + 2] - centreZ;
    }
    return isSeparated(half);
  }
}
