// Generalized winding numbers (Jacobson, Kavan and Sorkine-Hornung, 2013), with far clusters of triangles taken as
// dipoles (Barill, Dickson, Schmidt, Levin and Jacobson, 2018).
import { norm } from '../../../base/maths/vector.js';
import { type Corners, firstIntegers, middle, normalOf, triangleCount } from '../triangles.js';

const LEAF_TRIANGLES = 3;
/** A cluster counts as far from this many times its radius. */
const FAR_RADII = 2.5;
/** Per node: its centre, the squared distance from which it is far, and the sum of its area vectors. */
const NODE_NUMBERS = 7;
/** Per triangle: its centre, its radius, its area vector and its area. */
const DIPOLE_NUMBERS = 8;

/** Only the argument of a product matters, so it is scaled back long before its square could overflow. */
const LARGEST_PRODUCT = 1e100;

/** Math.atan2 to within 1e-6, from arithmetic that every JavaScript engine rounds alike. */
export function arcTangent(y: number, x: number): number {
  if (y === 0) return x < 0 ? Math.PI : 0;
  // Halving the angle twice brings it into the range where the Taylor series is short.
  const once = Math.abs(x) + Math.sqrt(x * x + y * y);
  const t = Math.abs(y) / (once + Math.sqrt(once * once + y * y));
  const s = t * t;
  const acute = 4 * t * (1 - s * (1 / 3 - s * (1 / 5 - s * (1 / 7 - s * (1 / 9 - s * (1 / 11 - s / 13))))));
  const angle = x < 0 ? Math.PI - acute : acute;
  return y < 0 ? -angle : angle;
}

function farthestSquared(corners: Corners, triangle: number, x: number, y: number, z: number): number {
  let farthest = 0;
  for (let at = triangle * 9; at < triangle * 9 + 9; at += 3) {
    const dx = corners[at] - x;
    const dy = corners[at + 1] - y;
    const dz = corners[at + 2] - z;
    farthest = Math.max(farthest, dx * dx + dy * dy + dz * dz);
  }
  return farthest;
}

export class WindingTree {
  private readonly order: Uint32Array;
  private readonly nodes: number[] = [];
  /** Per node: its first triangle in `order`, the end of its triangles, and the node after its descendants. */
  private readonly links: number[] = [];

  constructor(private readonly corners: Corners) {
    const count = triangleCount(corners);
    this.order = firstIntegers(count);
    const dipoles = new Float64Array(count * DIPOLE_NUMBERS);
    const normal = new Float64Array(3);
    for (let triangle = 0; triangle < count; triangle++) {
      const area = normalOf(corners, triangle * 9, normal);
      const at = triangle * DIPOLE_NUMBERS;
      for (let axis = 0; axis < 3; axis++) {
        dipoles[at + axis] = middle(corners, triangle * 9 + axis);
        dipoles[at + 4 + axis] = normal[axis] * area;
      }
      dipoles[at + 3] = Math.sqrt(farthestSquared(corners, triangle, dipoles[at], dipoles[at + 1], dipoles[at + 2]));
      dipoles[at + 7] = area;
    }
    if (count > 0) this.build(dipoles, 0, count);
  }

  /** 1 inside a closed surface that faces outward, 0 outside it, and smooth across holes. */
  at(x: number, y: number, z: number): number {
    const { nodes, links, order, corners } = this;
    let farAngle = 0;
    // Half of each near solid angle is the argument of a complex number (Van Oosterom and Strackee). Multiplying those,
    // and counting the turns past the negative axis, needs one arc tangent for all.
    let real = 1;
    let imaginary = 0;
    let turns = 0;
    for (let node = 0; node * 3 < links.length; ) {
      const at = node * NODE_NUMBERS;
      const dx = nodes[at] - x;
      const dy = nodes[at + 1] - y;
      const dz = nodes[at + 2] - z;
      const squared = dx * dx + dy * dy + dz * dz;
      const after = links[node * 3 + 2];
      if (squared > nodes[at + 3]) {
        farAngle += (dx * nodes[at + 4] + dy * nodes[at + 5] + dz * nodes[at + 6]) / (squared * Math.sqrt(squared));
        node = after;
        continue;
      }
      const end = after === node + 1 ? links[node * 3 + 1] : 0;
      for (let i = links[node * 3]; i < end; i++) {
        const corner = order[i] * 9;
        const ax = corners[corner] - x;
        const ay = corners[corner + 1] - y;
        const az = corners[corner + 2] - z;
        const bx = corners[corner + 3] - x;
        const by = corners[corner + 4] - y;
        const bz = corners[corner + 5] - z;
        const cx = corners[corner + 6] - x;
        const cy = corners[corner + 7] - y;
        const cz = corners[corner + 8] - z;
        const a = norm(ax, ay, az);
        const b = norm(bx, by, bz);
        const c = norm(cx, cy, cz);
        const rise = ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx);
        const ab = ax * bx + ay * by + az * bz;
        const bc = bx * cx + by * cy + bz * cz;
        const ca = cx * ax + cy * ay + cz * az;
        const run = a * b * c + ab * c + bc * a + ca * b;
        if (rise === 0 && run === 0) continue;
        const next = real * rise + imaginary * run;
        real = real * run - imaginary * rise;
        turns += +(rise < 0 === imaginary < 0) * (+(next < 0) - +(imaginary < 0));
        const size = Math.abs(real) + Math.abs(next);
        imaginary = next;
        if (size > 1 / LARGEST_PRODUCT && size < LARGEST_PRODUCT) continue;
        real /= size;
        imaginary /= size;
      }
      node++;
    }
    return turns + (farAngle + 2 * arcTangent(imaginary, real)) / (4 * Math.PI);
  }

  private build(dipoles: Float64Array, first: number, end: number): void {
    const { links } = this;
    const node = links.length / 3;
    links.push(first, end, 0);
    this.addCluster(dipoles, first, end);
    const split = end - first > LEAF_TRIANGLES ? this.partition(dipoles, first, end) : first;
    if (split > first && split < end) {
      this.build(dipoles, first, split);
      this.build(dipoles, split, end);
    }
    links[node * 3 + 2] = links.length / 3;
  }

  private addCluster(dipoles: Float64Array, first: number, end: number): void {
    const { corners, order } = this;
    const cluster = [0, 0, 0, 0, 0, 0, 0];
    let totalWeight = 0;
    for (let i = first; i < end; i++) {
      const at = order[i] * DIPOLE_NUMBERS;
      // Never zero, so that a cluster without area still has a centre.
      const weight = dipoles[at + 7] + 1e-12;
      totalWeight += weight;
      for (let axis = 0; axis < 3; axis++) {
        cluster[axis] += dipoles[at + axis] * weight;
        cluster[4 + axis] += dipoles[at + 4 + axis];
      }
    }
    for (let axis = 0; axis < 3; axis++) cluster[axis] /= totalWeight;
    let radiusSquared = 0;
    for (let i = first; i < end; i++) {
      radiusSquared = Math.max(radiusSquared, farthestSquared(corners, order[i], cluster[0], cluster[1], cluster[2]));
    }
    cluster[3] = radiusSquared * FAR_RADII * FAR_RADII;
    this.nodes.push(...cluster);
  }

  /**
   * Halves the longest side of the box of the triangles' centres, and returns where the upper half starts. Their radius
   * is a fourth axis, since one large triangle would keep a cluster of small ones from ever being far.
   */
  private partition(dipoles: Float64Array, first: number, end: number): number {
    const { order } = this;
    let longest = { axis: 0, length: -1, plane: 0 };
    for (let axis = 0; axis < 4; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let i = first; i < end; i++) {
        const value = dipoles[order[i] * DIPOLE_NUMBERS + axis];
        if (value < low) low = value;
        if (value > high) high = value;
      }
      if (high - low > longest.length) longest = { axis, length: high - low, plane: (low + high) / 2 };
    }
    let split = first;
    for (let i = first; i < end; i++) {
      const triangle = order[i];
      if (dipoles[triangle * DIPOLE_NUMBERS + longest.axis] >= longest.plane) continue;
      order[i] = order[split];
      order[split++] = triangle;
    }
    return split;
  }
}
