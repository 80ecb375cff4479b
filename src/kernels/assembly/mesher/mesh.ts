// The mesh under construction. Vertex i starts out as the crossing on edge i.
import {
  LAST_EXACT_LOD,
  METRES_PER_STEP,
  PACKED_COLORS,
  PACKED_INDICES,
  PACKED_NORMALS,
  PACKED_SHADING,
  PACKED_VERTEX_BYTES,
  STEPS_PER_VOXEL,
} from '../layout';
import { Y_OFFSET, Z_OFFSET } from '../shared';

/** A chunk has at most 26,544 crossings, and at most four fan vertices in each of 2,888 seam cells. */
export const MAX_VERTICES = 38400;
const MAX_INDICES = 3 * 80000;

/** Each edge's start, in voxels: x, y and z as i32, then its axis, plus 4 if the start is solid. */
export const EDGES = memory.data(MAX_VERTICES * 16, 16);
const EDGE_FLAGS = 12;
/** Vertex positions, as i32 position steps from the origin. */
export const POSITIONS = memory.data(MAX_VERTICES * 12 + 16, 16);
export const NORMALS = memory.data(MAX_VERTICES * 12, 16);
export const MATERIALS = memory.data(MAX_VERTICES, 16);
/** sRGB RGBA. */
export const COLORS = memory.data(MAX_VERTICES * 4, 16);
/** The second material, its share, occlusion, and whether an edit shaped it: a byte each. */
export const SHADING = memory.data(MAX_VERTICES * 4, 16);
export const OCCLUSION_BYTE = 2;
export const EDITED_BYTE = 3;
export const INDICES = memory.data(MAX_INDICES * 2, 16);
export const PACKED = memory.data(MAX_VERTICES * PACKED_VERTEX_BYTES + MAX_INDICES * 2 + 16, 16);
/** The mesh's lowest corner: in voxels as i32, and in position steps as f64. */
export const ORIGIN = memory.data(12, 4);
const ORIGIN_STEPS = memory.data(24, 8);

export let vertexCount = 0;
export let indexCount = 0;

export function setVertexCount(count: i32): void {
  vertexCount = count;
}

export function setIndexCount(count: i32): void {
  indexCount = count;
}

/** Every mesh snaps a world coordinate the same way, so neighbours meet exactly. */
export function toSteps(voxels: f64): f64 {
  return floor<f64>(voxels * load<f64>(STEPS_PER_VOXEL) + 0.5);
}

export function grainOf(lod: i32): i32 {
  return lod > LAST_EXACT_LOD ? 2 << (lod - LAST_EXACT_LOD) : 1;
}

export function originOn(axis: i32): i32 {
  return load<i32>(axis << 2, ORIGIN);
}

export function stepsFromOrigin(axis: i32, voxels: f64): i32 {
  return i32(toSteps(voxels) - load<f64>(axis << 3, ORIGIN_STEPS));
}

export function positionOf(vertex: i32, axis: i32): i32 {
  return load<i32>(vertex * 12 + (axis << 2), POSITIONS);
}

export function beginMesh(x: i32, y: i32, z: i32, lod: i32): void {
  const grain = <f64>grainOf(lod);
  store<i32>(ORIGIN, x);
  store<i32>(ORIGIN, y, Y_OFFSET);
  store<i32>(ORIGIN, z, Z_OFFSET);
  for (let axis = 0; axis < 3; axis++)
    store<f64>(axis << 3, floor(toSteps(originOn(axis)) / grain) * grain, ORIGIN_STEPS);
  vertexCount = 0;
  indexCount = 0;
}

export function addEdge(x: i32, y: i32, z: i32, axis: i32, startSolid: i32): i32 {
  const edge = vertexCount << 4;
  store<i32>(edge, x, EDGES);
  store<i32>(edge, y, EDGES + Y_OFFSET);
  store<i32>(edge, z, EDGES + Z_OFFSET);
  store<i32>(edge, axis | (startSolid << 2), EDGES + EDGE_FLAGS);
  return vertexCount++;
}

export function axisOf(edge: i32): i32 {
  return load<i32>(edge << 4, EDGES + EDGE_FLAGS) & 3;
}

export function startsSolid(edge: i32): i32 {
  return load<i32>(edge << 4, EDGES + EDGE_FLAGS) >> 2;
}

export function addTriangle(a: i32, b: i32, c: i32): void {
  store<u16>(indexCount << 1, a, INDICES);
  store<u16>(indexCount << 1, b, INDICES + 2);
  store<u16>(indexCount << 1, c, INDICES + 4);
  indexCount += 3;
}

export function copyVertex(from: i32, to: i32): void {
  for (let offset = 0; offset < 12; offset += 4) {
    store<i32>(to * 12 + offset, load<i32>(from * 12 + offset, POSITIONS), POSITIONS);
    store<f32>(to * 12 + offset, load<f32>(from * 12 + offset, NORMALS), NORMALS);
  }
  store<u8>(to, load<u8>(from, MATERIALS), MATERIALS);
  store<u32>(to << 2, load<u32>(from << 2, COLORS), COLORS);
  store<u32>(to << 2, load<u32>(from << 2, SHADING), SHADING);
}

/** Fills PACKED with positions, normals, colours, shading, indices and materials. Returns the count of bytes. */
export function packMesh(): i32 {
  const count = vertexCount;
  const metres = v128.load32_splat(METRES_PER_STEP);
  for (let i = 0; i < count * 12; i += 16) {
    v128.store(i, f32x4.mul(f32x4.convert_i32x4_s(v128.load(i, POSITIONS)), metres), PACKED);
  }
  memory.copy(PACKED + count * PACKED_NORMALS, NORMALS, count * 12);
  memory.copy(PACKED + count * PACKED_COLORS, COLORS, count * 4);
  memory.copy(PACKED + count * PACKED_SHADING, SHADING, count * 4);
  memory.copy(PACKED + count * PACKED_INDICES, INDICES, indexCount * 2);
  memory.copy(PACKED + count * PACKED_INDICES + indexCount * 2, MATERIALS, count);
  return count * PACKED_VERTEX_BYTES + indexCount * 2;
}
