// Joins the placed pieces of a scene, from glTF or from three.js, into one mesh.

import { type Matrix, mirrors, transformed } from '../../../base/maths/matrix.js';
import type { Steps } from '../../../base/threads/steps.js';
import { MAX_MATERIALS, MAX_TRIANGLES, MAX_VERTICES } from '../../limits.js';
import type { MeshMaterial } from '../../types.js';
import { pastLimit } from './model-file.js';
import type { ParsedMesh } from './parsed-mesh.js';

/** Triangles of one material. */
export interface Part extends Pick<ParsedMesh, 'indices' | 'colors' | 'uvs'> {
  positions: Float32Array | Float64Array;
  material: MeshMaterial;
}

export interface PlacedPart {
  part: Part;
  matrix: Matrix;
}

/**
 * Lists the vertices that `indices` use, and numbers them afresh. Parts often share one long array of vertices, which
 * each would otherwise bring along whole.
 */
export function usedVertices(indices: Uint32Array, vertexCount: number): { used: Uint32Array; indices: Uint32Array } {
  const placePlusOne = new Uint32Array(vertexCount);
  const used = new Uint32Array(Math.min(vertexCount, indices.length));
  let count = 0;
  for (const vertex of indices) {
    if (placePlusOne[vertex] > 0) continue;
    used[count++] = vertex;
    placePlusOne[vertex] = count;
  }
  if (count === vertexCount) return { used: used.map((_, vertex) => vertex), indices };
  return { used: used.subarray(0, count), indices: indices.map((vertex) => placePlusOne[vertex] - 1) };
}

/**
 * Changes `uvs` in place. `transform` holds the factors of u, v and 1 that make the new u, then those for the new v.
 */
export function transformUvs(uvs: Float32Array, transform: number[]): Float32Array {
  for (let at = 0; at < uvs.length; at += 2) {
    const u = uvs[at];
    const v = uvs[at + 1];
    uvs[at] = transform[0] * u + transform[1] * v + transform[2];
    uvs[at + 1] = transform[3] * u + transform[4] * v + transform[5];
  }
  return uvs;
}

export function* joinParts(placed: PlacedPart[], name: string): Steps<ParsedMesh> {
  const materialIndices = new Map<MeshMaterial, number>();
  let vertexCount = 0;
  let triangleCount = 0;
  for (const { part } of placed) {
    vertexCount += part.positions.length / 3;
    triangleCount += part.indices.length / 3;
    if (!materialIndices.has(part.material)) materialIndices.set(part.material, materialIndices.size);
  }
  if (triangleCount > MAX_TRIANGLES) throw pastLimit(name, `${MAX_TRIANGLES} triangles`);
  if (vertexCount > MAX_VERTICES) throw pastLimit(name, `${MAX_VERTICES} vertices`);
  if (materialIndices.size > MAX_MATERIALS) throw pastLimit(name, `${MAX_MATERIALS} materials`);

  const positions = new Float64Array(vertexCount * 3);
  const indices = new Uint32Array(triangleCount * 3);
  const triangleMaterials = new Uint16Array(triangleCount);
  const colors = placed.some(({ part }) => part.colors) ? new Uint8Array(vertexCount * 4).fill(255) : undefined;
  const uvs = placed.some(({ part }) => part.uvs) ? new Float32Array(vertexCount * 2) : undefined;
  let vertex = 0;
  let corner = 0;
  for (const { part, matrix } of placed) {
    for (let at = 0; at < part.positions.length; at += 3) {
      for (let axis = 0; axis < 3; axis++) {
        positions[vertex * 3 + at + axis] = transformed(matrix, part.positions, at, axis);
      }
    }
    if (part.colors) colors?.set(part.colors, vertex * 4);
    if (part.uvs) uvs?.set(part.uvs, vertex * 2);
    triangleMaterials.fill(materialIndices.get(part.material) ?? 0, corner / 3, (corner + part.indices.length) / 3);
    const second = mirrors(matrix) ? 2 : 1;
    for (let at = 0; at < part.indices.length; at += 3) {
      indices[corner++] = vertex + part.indices[at];
      indices[corner++] = vertex + part.indices[at + second];
      indices[corner++] = vertex + part.indices[at + 3 - second];
    }
    vertex += part.positions.length / 3;
    yield vertex / vertexCount;
  }
  return { positions, indices, colors, uvs, materials: [...materialIndices.keys()], triangleMaterials };
}
