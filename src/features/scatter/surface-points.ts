// Finds evenly spread points of the unedited LOD 0 surface. It has no notion of up.
import {
  addScaled,
  cross,
  dot,
  length,
  normalize,
  subtract,
  type Vec3,
  vec3,
  vectorAt,
} from '../../base/maths/vector.js';
import type { Kernel } from '../../kernels/kernel.js';
import { type MeshArrays, unpackMesh } from '../../terrain/mesh/chunk.js';
import type { Rule } from './protocol.js';

export interface Spot {
  /** In metres from the tile's origin. */
  readonly position: Vec3;
  readonly normal: Vec3;
  readonly material: number;
  /** From 0 to 1. The spot is taken where the cover is more. */
  readonly luck: number;
}

/** A cosine. A triangle that turns further from its smooth normal is a crease, whose slope the normal does not tell. */
const TRUE_TO_NORMAL = 0.75;

const vertexOf = (array: Float32Array, i: number): Vec3 => vectorAt(array, 3 * i);

/**
 * One spot in each 1 / density of the area, so that they crowd less than chance would have them. Triangles with none of
 * the materials draw their numbers too, so that a change of rules moves nothing.
 */
export function spotsOn(mesh: MeshArrays, { density, lod, materials: wanted }: Rule, random: () => number): Spot[] {
  const { positions, normals, materials, indices } = mesh;
  const spots: Spot[] = [];
  let [passed, drawn, next] = [0, 0, random()];
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [indices[i], indices[i + 1], indices[i + 2]];
    const corner = vertexOf(positions, a);
    const sides = [subtract(vertexOf(positions, b), corner), subtract(vertexOf(positions, c), corner)];
    const face = cross(sides[0], sides[1]);
    passed += (density * length(face)) / 2;
    for (; next < passed; next = ++drawn + random()) {
      let [u, v] = [random(), random()];
      const luck = random();
      if (wanted && !wanted.some((one) => one === materials[a] || one === materials[b] || one === materials[c]))
        continue;
      if (u + v > 1) [u, v] = [1 - u, 1 - v];
      const w = 1 - u - v;
      const blend = (array: Float32Array): Vec3 =>
        addScaled(
          addScaled(addScaled(vec3(0, 0, 0), vertexOf(array, a), w), vertexOf(array, b), u),
          vertexOf(array, c),
          v,
        );
      const heaviest = w >= u && w >= v ? a : u >= v ? b : c;
      const normal = normalize(blend(normals));
      if (lod === 0 && dot(face, normal) < TRUE_TO_NORMAL * length(face)) continue;
      spots.push({ position: blend(positions), normal, material: materials[heaviest], luck });
    }
  }
  return spots;
}

/** Moves each spot of a coarse mesh to a LOD 0 vertex within a cell of it, along the axis nearest to its normal. */
export function settle(kernel: Kernel, spots: readonly Spot[], corner: Vec3, lod: number): Spot[] {
  const { exports, image } = kernel;
  const ends: number[] = [];
  const axes = spots.map(({ position, normal }) => {
    const { x, y, z } = addScaled(corner, position, 1 / image.voxelSize);
    const point = [x, y, z].map(Math.round);
    const sizes = [normal.x, normal.y, normal.z].map(Math.abs);
    const axis = sizes.indexOf(Math.max(...sizes));
    point[axis] -= 1 << lod;
    ends.push(...point);
    point[axis] += 2 << lod;
    ends.push(...point);
    return axis;
  });
  const solid = kernel.solidsAt(ends);
  exports.beginMesh(corner.x, corner.y, corner.z);
  const lucks: number[] = [];
  axes.forEach((axis, i) => {
    if (solid[2 * i] === solid[2 * i + 1]) return;
    exports.addEdge(ends[6 * i], ends[6 * i + 1], ends[6 * i + 2], axis, solid[2 * i]);
    lucks.push(spots[i].luck);
  });
  const packed = kernel.takeMesh(exports.meshEdges(lod + 1));
  if (!packed) return [];
  const { positions, normals, materials } = unpackMesh(packed);
  // Two can come to one vertex.
  const distinct = new Map<number, Spot>();
  materials.forEach((material, i) => {
    const position = vertexOf(positions, i);
    const key = position.x + 4099.1 * position.y + 16_785_407.3 * position.z;
    distinct.set(key, { position, normal: vertexOf(normals, i), material, luck: lucks[i] });
  });
  return [...distinct.values()];
}
