// Which triangles touch which cubes: the separating axes of Akenine-Möller, "Fast 3D Triangle-Box Overlap Testing".
import { type Corners, firstIntegers, highest, lowest } from './triangles.js';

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
    const { boxes, corners, kept } = this;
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
      if (axesOutside > 1) {
        for (let corner = 0; corner < 9; corner += 3) {
          local[corner] = corners[triangle * 9 + corner] - centreX;
          local[corner + 1] = corners[triangle * 9 + corner + 1] - centreY;
          local[corner + 2] = corners[triangle * 9 + corner + 2] - centreZ;
        }
        if (isSeparated(half)) continue;
      }
      kept[count++] = triangle;
    }
    return kept.slice(0, count);
  }
}
