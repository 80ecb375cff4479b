// Measures how thick a mesh is behind a point of its surface, to find parts too thin for the lattice.
import { BLOCK_SIDE } from '../../../volume/block.js';
import { type Cube, childCube } from '../../../volume/sample-box.js';
import { type BlockGrid, rootCube } from '../grid/block-grid.js';
import { type Corners, normalOf } from '../triangles.js';
import type { BlockBins } from './block-bins.js';

/** The greatest thickness that is measured, in voxels. A thicker part has two samples across it wherever it lies. */
const REACH = 2.1;
/** The reach that the gauge's bins need, as a point may lie up to a voxel past the last sample of its cube. */
export const GAUGE_MARGIN = REACH + 1;
/** The two sides of a very thin part may pass through each other, by up to this many voxels. */
const CROSSED_REACH = 1;
/** The cosine of the widest angle at which two faces still count as the sides of a plate or wire. */
const PARALLEL = 0.9;
const LEAF_SIDE = 4;
const LEAF_TRIANGLES = 8;
const LONG_LIST = 4096;
/** Lets a ray hit the very edge of a triangle. */
const EDGE_SLACK = 1e-9;

interface Node {
  cube: Cube;
  /** At least the triangles within REACH of the cube. A node larger than a block has only the large ones. */
  triangles: Uint32Array;
  children: Node[];
}

/** Measures thin parts with short rays, in an octree that is built only where they are cast. */
export class ThicknessGauge {
  private readonly root: Node;
  private readonly otherNormal = new Float64Array(3);

  constructor(
    private readonly corners: Corners,
    private readonly bins: BlockBins,
    private readonly grid: BlockGrid,
  ) {
    this.root = this.createNode(rootCube(grid.size), bins.large);
  }

  /** How far behind a point of the surface the opposite face is. Infinity if none is near. */
  behind(point: Float64Array, normal: Float64Array): number {
    const triangles = this.trianglesNear(point);
    let nearest = Infinity;
    let isCrossed = false;
    for (let i = 0; i < triangles.length; i++) {
      const distance = this.exitThrough(triangles[i] * 9, point, normal);
      if (distance >= 0 && distance < REACH) nearest = Math.min(nearest, distance);
      isCrossed ||= distance < 0 && distance > -CROSSED_REACH;
    }
    return nearest === Infinity && isCrossed ? 0 : nearest;
  }

  /** Whether a face that is about parallel lies close behind the point, which is not so at the edge of a solid. */
  isSlender(point: Float64Array, normal: Float64Array): boolean {
    const other = this.otherNormal;
    return this.trianglesNear(point).some((triangle) => {
      const distance = this.exitThrough(triangle * 9, point, normal);
      if (distance < 0 || distance >= REACH) return false;
      normalOf(this.corners, triangle * 9, other);
      return other[0] * normal[0] + other[1] * normal[1] + other[2] * normal[2] < -PARALLEL;
    });
  }

  private trianglesNear(point: Float64Array): Uint32Array {
    let node = this.root;
    while (node.cube[3] > (node.triangles.length > LEAF_TRIANGLES ? LEAF_SIDE : BLOCK_SIDE)) {
      let octant = 0;
      for (let axis = 0; axis < 3; axis++) if (point[axis] >= node.cube[axis] + node.cube[3] / 2) octant |= 1 << axis;
      node = node.children[octant] ?? this.addChild(node, octant);
    }
    return node.triangles;
  }

  /** A long list is worth going through only once, for all eight children. */
  private addChild({ cube, triangles, children }: Node, octant: number): Node {
    const { filter } = this.bins;
    if (triangles.length > LONG_LIST) {
      for (const [child, own] of filter.split(triangles, cube, GAUGE_MARGIN).entries()) {
        children[child] = this.createNode(childCube(cube, child), own);
      }
    } else {
      const own = childCube(cube, octant);
      children[octant] = this.createNode(own, filter.within(triangles, ...own, REACH));
    }
    return children[octant];
  }

  private createNode(cube: Cube, inherited: Uint32Array): Node {
    const [x, y, z, side] = cube;
    const isBlock = side === BLOCK_SIDE && this.grid.holds(x, y, z);
    return { cube, triangles: isBlock ? this.bins.near(this.grid.slot(x, y, z), inherited) : inherited, children: [] };
  }

  /** Möller and Trumbore's test, along minus `normal`, against the back of a triangle. Infinity on a miss. */
  private exitThrough(at: number, point: Float64Array, normal: Float64Array): number {
    const { corners } = this;
    const ux = corners[at + 3] - corners[at];
    const uy = corners[at + 4] - corners[at + 1];
    const uz = corners[at + 5] - corners[at + 2];
    const vx = corners[at + 6] - corners[at];
    const vy = corners[at + 7] - corners[at + 1];
    const vz = corners[at + 8] - corners[at + 2];
    const px = normal[1] * vz - normal[2] * vy;
    const py = normal[2] * vx - normal[0] * vz;
    const pz = normal[0] * vy - normal[1] * vx;
    const determinant = ux * px + uy * py + uz * pz;
    if (determinant <= 0) return Infinity;
    const sx = point[0] - corners[at];
    const sy = point[1] - corners[at + 1];
    const sz = point[2] - corners[at + 2];
    const alongU = (sx * px + sy * py + sz * pz) / determinant;
    if (alongU < -EDGE_SLACK || alongU > 1 + EDGE_SLACK) return Infinity;
    const qx = sy * uz - sz * uy;
    const qy = sz * ux - sx * uz;
    const qz = sx * uy - sy * ux;
    const alongV = (normal[0] * qx + normal[1] * qy + normal[2] * qz) / determinant;
    if (alongV < -EDGE_SLACK || alongU + alongV > 1 + EDGE_SLACK) return Infinity;
    return -(vx * qx + vy * qy + vz * qz) / determinant;
  }
}
