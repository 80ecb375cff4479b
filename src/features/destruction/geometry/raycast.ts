// Casts a ray against the mesh of one piece, through a tree of bounding boxes.

import { type Pose, rotate, toLocal, unrotate } from '../../../base/maths/rotation.js';
import { makeTriangle, rayDistance, type Triangle } from '../../../base/maths/triangle.js';
import {
  addScaled,
  cross,
  dot,
  largestComponent,
  normalize,
  scale,
  subtract,
  type Vec3,
  vec3,
  vectorAt,
} from '../../../base/maths/vector.js';
import type { MeshArrays } from '../../../terrain/chunk.js';
import type { Hit } from '../../../terrain/query/types.js';
import type { PieceShape } from './piece-data.js';

/** Each box holds this many triangles, or boxes. Triangles come cell by cell, so those in a row are close together. */
const FAN = 6;
/** In voxels: triangles are taken as this much larger, so that no ray slips between two. */
const SLACK = 1e-6;

/**
 * For each mesh, levels of boxes: from those around triangles up to one around all. Made when a ray first comes near.
 */
const trees = new WeakMap<MeshArrays, Float32Array[]>();

/**
 * A box around each run of `fan` points, as its lowest corner and then its highest. So a level is also a list of
 * points.
 */
function boxesAround(points: Float32Array, fan: number, indices?: MeshArrays['indices']): Float32Array {
  const count = indices?.length ?? points.length / 3;
  const boxes = new Float32Array(6 * Math.ceil(count / fan));
  for (let i = 0; i < count; i++) {
    const box = 6 * Math.floor(i / fan);
    for (let axis = 0; axis < 3; axis++) {
      const at = points[3 * (indices ? indices[i] : i) + axis];
      if (i % fan === 0 || at < boxes[box + axis]) boxes[box + axis] = at;
      if (i % fan === 0 || at > boxes[box + 3 + axis]) boxes[box + 3 + axis] = at;
    }
  }
  return boxes;
}

function treeOf(mesh: MeshArrays): Float32Array[] {
  const levels = trees.get(mesh) ?? [boxesAround(mesh.positions, 3 * FAN, mesh.indices)];
  while (levels[levels.length - 1].length > 6) levels.push(boxesAround(levels[levels.length - 1], 2 * FAN));
  trees.set(mesh, levels);
  return levels;
}

/** `ray` is an origin and then a direction. */
function meetsBox(boxes: ArrayLike<number>, at: number, ray: readonly number[], limit: number, slack: number): boolean {
  let enter = 0;
  let leave = limit;
  for (let axis = 0; axis < 3; axis++) {
    const low = (boxes[at + axis] - slack - ray[axis]) / ray[axis + 3];
    const high = (boxes[at + 3 + axis] + slack - ray[axis]) / ray[axis + 3];
    enter = Math.max(enter, Math.min(low, high));
    leave = Math.min(leave, Math.max(low, high));
  }
  return !(enter > leave);
}

/** The normal and material at a point of a triangle, as the terrain's raycast gives them. */
function surfaceAt(mesh: MeshArrays, first: number, triangle: Triangle, point: Vec3): Pick<Hit, 'normal' | 'material'> {
  const { corners, sides, normal } = triangle;
  const weights = [1, 2, 0].map((side) => dot(cross(sides[side], subtract(point, corners[side])), normal));
  const blend = weights.reduce(
    (sum, weight, i) => addScaled(sum, vectorAt(mesh.normals, 3 * mesh.indices[first + i]), weight),
    vec3(0, 0, 0),
  );
  return {
    normal: largestComponent(blend) > 0 ? normalize(blend) : normal,
    material: mesh.materials[mesh.indices[first + weights.indexOf(Math.max(...weights))]],
  };
}

/** `direction` has unit length. A ray that starts inside hits at distance 0. */
export function raycastShape(
  shape: PieceShape,
  pose: Pose,
  origin: Vec3,
  direction: Vec3,
  maxDistance: number,
): Hit | null {
  const { mesh } = shape;
  const { min, max } = shape.bounds;
  const [from, along] = [toLocal(pose, origin), unrotate(pose.rotation, direction)];
  const ray = [from.x, from.y, from.z, along.x, along.y, along.z];
  const slack = SLACK * shape.model.voxelSize * shape.scale;
  if (!meetsBox([min.x, min.y, min.z, max.x, max.y, max.z], 0, ray, maxDistance, slack)) return null;

  // The search goes past `maxDistance`, to learn whether the ray started inside.
  let [distance, first, nearest] = [Infinity, 0, null as Triangle | null];
  const levels = treeOf(mesh);
  const corner = (index: number): Vec3 => vectorAt(mesh.positions, 3 * mesh.indices[index]);
  const tryTriangle = (i: number): void => {
    const triangle = i < mesh.indices.length && makeTriangle(corner(i), corner(i + 1), corner(i + 2));
    if (!triangle) return;
    const reached = rayDistance(triangle, from, along, slack);
    // A ray that starts on the surface may leave it.
    const isLeaving = reached <= slack && dot(triangle.normal, along) > 0;
    if (reached < distance && !isLeaving) [distance, first, nearest] = [reached, i, triangle];
  };
  const visit = (level: number, box: number): void => {
    if (6 * box >= levels[level].length || !meetsBox(levels[level], 6 * box, ray, distance, slack)) return;
    for (let child = FAN * box; child < FAN * (box + 1); child++) {
      if (level > 0) visit(level - 1, child);
      else tryTriangle(3 * child);
    }
  };
  visit(levels.length - 1, 0);
  if (!nearest) return null;
  const { normal, material } = surfaceAt(mesh, first, nearest, addScaled(from, along, distance));
  if (dot(nearest.normal, along) > 0) {
    return { point: { ...origin }, normal: scale(direction, -1), distance: 0, material };
  }
  if (distance > maxDistance) return null;
  return { point: addScaled(origin, direction, distance), normal: rotate(pose.rotation, normal), distance, material };
}
