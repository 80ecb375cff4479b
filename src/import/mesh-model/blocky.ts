// A cube for each solid sample. The faces between solid and air are merged greedily into rectangles of one colour.

import { type Steps, stage } from '../../base/threads/steps.js';
import { BLOCK_SAMPLES, NO_COLOR } from '../../volume/block.js';
import type { ModelData } from '../../volume/model/model.js';
import { hasColors, orAir } from '../../volume/model/samples.js';
import { OctreeReader } from '../../volume/octree.js';
import type { TriangleMesh } from '../types.js';
import { surfacePlaces } from './weld-chunks.js';

/** The faces that look one way, between the samples `depth` and `depth + 1` along an axis. */
interface FacePlane {
  readonly axis: number;
  readonly facing: 1 | -1;
  readonly depth: number;
  /** The colour of each face: by its place v on the axis after next, and then u on the next axis. */
  readonly rows: Map<number, Map<number, number>>;
}

function* findFaces(model: ModelData): Steps<FacePlane[]> {
  const reader = new OctreeReader(model.blocks);
  const planes = new Map<number, FacePlane>();
  const addFace = (sample: number[], axis: number, facing: 1 | -1, color: number): void => {
    const key = 6 * sample[axis] + 2 * axis + (facing + 1) / 2;
    const plane = planes.get(key) ?? { axis, facing, depth: sample[axis], rows: new Map() };
    const v = sample[(axis + 2) % 3];
    plane.rows.set(v, (plane.rows.get(v) ?? new Map()).set(sample[(axis + 1) % 3], color));
    planes.set(key, plane);
  };
  const places = surfacePlaces(model.blocks);
  for (const [done, [minX, minY, minZ]] of places.entries()) {
    yield done / places.length;
    for (let i = 0; i < BLOCK_SAMPLES; i++) {
      const [x, y, z] = [minX + (i & 15), minY + ((i >> 4) & 15), minZ + (i >> 8)];
      const solid = orAir(reader.distance(x, y, z)) < 0;
      for (let axis = 0; axis < 3; axis++) {
        const nextX = x + Number(axis === 0);
        const nextY = y + Number(axis === 1);
        const nextZ = z + Number(axis === 2);
        if (orAir(reader.distance(nextX, nextY, nextZ)) < 0 === solid) continue;
        addFace([x, y, z], axis, solid ? 1 : -1, solid ? reader.color(x, y, z) : reader.color(nextX, nextY, nextZ));
      }
    }
  }
  return [...planes.values()];
}

function addRectangle(
  builder: MeshBuilder,
  { axis, facing, depth }: FacePlane,
  us: number[],
  vs: number[],
  color: number,
): void {
  const onAxes = (along: number, u: number, v: number): number[] =>
    [0, 1, 2].map((i) => [along, u, v][(i + 3 - axis) % 3]);
  const corner = (i: number, j: number): number =>
    builder.addVertex(onAxes(depth + 0.5, us[i] - 0.5, vs[j] - 0.5), onAxes(facing, 0, 0), color);
  const [a, b, c, d] = [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)];
  builder.indices.push(...(facing > 0 ? [a, b, c, a, c, d] : [a, c, b, a, d, c]));
}

/** Each rectangle grows along u as far as it can, and then along v. It empties the plane. */
function mergePlane(builder: MeshBuilder, plane: FacePlane): void {
  const { rows } = plane;
  const ascending = (keys: Iterable<number>): number[] => [...keys].sort((a, b) => a - b);
  for (const v of ascending(rows.keys())) {
    const row = rows.get(v) as Map<number, number>;
    for (const u of ascending(row.keys())) {
      const color = row.get(u);
      if (color === undefined) continue;
      const run = [u];
      while (row.get(u + run.length) === color) run.push(u + run.length);
      let endV = v;
      for (; run.every((along) => rows.get(endV)?.get(along) === color); endV++) {
        for (const along of run) rows.get(endV)?.delete(along);
      }
      addRectangle(builder, plane, [u, u + run.length], [v, endV], color);
    }
  }
}

export function* blockyMesh(model: ModelData): Steps<TriangleMesh> {
  const planes = yield* stage(0, 0.7, findFaces(model));
  const builder = new MeshBuilder(model);
  for (const [done, plane] of planes.entries()) {
    yield 0.7 + (0.3 * done) / planes.length;
    mergePlane(builder, plane);
  }
  return builder.finish();
}

/** Gathers a mesh on a model's lattice, and gives it in the model's units. */
class MeshBuilder {
  private readonly points: number[] = [];
  private readonly normals: number[] = [];
  private readonly colors: number[] = [];
  readonly indices: number[] = [];

  constructor(private readonly model: ModelData) {}

  /** `color` is 0xRRGGBB, with any higher bits. Returns the vertex's index. */
  addVertex(point: ArrayLike<number>, normal: ArrayLike<number>, color: number): number {
    const { origin, voxelSize } = this.model;
    this.points.push(origin.x + point[0] * voxelSize, origin.y + point[1] * voxelSize, origin.z + point[2] * voxelSize);
    this.normals.push(normal[0], normal[1], normal[2]);
    return this.colors.push(color) - 1;
  }

  finish(): TriangleMesh {
    const mesh: TriangleMesh = {
      positions: new Float32Array(this.points),
      normals: new Float32Array(this.normals),
      indices: new Uint32Array(this.indices),
    };
    if (!hasColors(this.model.blocks)) return mesh;
    const rgba = new DataView(new ArrayBuffer(this.colors.length * 4));
    for (const [i, color] of this.colors.entries()) rgba.setInt32(4 * i, color === NO_COLOR ? -1 : (color << 8) | 255);
    return { ...mesh, colors: new Uint8Array(rgba.buffer) };
  }
}
