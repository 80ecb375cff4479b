// A trimesh has no inside: a body whose middle is behind the triangles falls for ever. This finds it a way out.

import { MAX_COORDINATE } from '../../base/limits.js';
import {
  addScaled,
  cross,
  dot,
  largestComponent,
  length,
  normalize,
  scale,
  subtract,
  type Vec3,
  vec3,
} from '../../base/maths/vector.js';
import { cellAt, isInGround } from '../../terrain/query/raycast.js';
import type { Surface } from '../../terrain/query/surface.js';
import type { BodyBounds } from './body-bounds.js';

/** In voxels: how far the search for air goes, and its first stride. */
const MAX_DISTANCE = 4096;
const FIRST_STRIDE = 0.5;
/** Strides grow with the distance gone. */
const STRIDE_SHARE = 1 / 8;
const BISECTIONS = 12;
/** Any other way out must be this many times shorter than the way up. */
const UPWARD_BIAS = 2;

/** A quick test for being in the ground, which misses points within a voxel of the surface. */
export function isDeepInGround(surface: Surface, point: Vec3): boolean {
  const { kernel } = surface;
  if (!(largestComponent(point) < MAX_COORDINATE * kernel.image.voxelSize)) return false;
  return surface.sideOf(cellAt(kernel, point.x), cellAt(kernel, point.y), cellAt(kernel, point.z)) < 0;
}

function waysOut(gravity: Vec3): Vec3[] {
  const up = length(gravity) > 0 ? normalize(scale(gravity, -1)) : vec3(0, 1, 0);
  const side = normalize(cross(up, Math.abs(up.x) < 0.9 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
  const other = cross(up, side);
  return [up, side, other, scale(side, -1), scale(other, -1), scale(up, -1)];
}

/** The move that brings every probe of a body into the air, or null if there is none. The bounds are in the world. */
export function findWayOut(surface: Surface, { center, half, probes }: BodyBounds, gravity: Vec3): Vec3 | null {
  const { voxelSize } = surface.kernel.image;
  const isFree = (way: Vec3, distance: number): boolean =>
    !probes.some((probe) => isInGround(surface, addScaled(probe, way, distance)));

  const exit = (way: Vec3, blocked: number, free: number): Vec3 => {
    for (let i = 0; i < BISECTIONS; i++) {
      const middle = (blocked + free) / 2;
      if (isFree(way, middle)) free = middle;
      else blocked = middle;
    }
    // The rest of the body follows, as far as there is room. The physics engine pushes out what is left.
    const extent = Math.abs(way.x) * half.x + Math.abs(way.y) * half.y + Math.abs(way.z) * half.z;
    const behind =
      extent + probes.reduce((least, probe) => Math.min(least, dot(subtract(probe, center), way)), Infinity);
    const more = [behind, behind / 2, behind / 4].find((distance) => isFree(way, free + distance)) ?? 0;
    return scale(way, free + more);
  };

  const ways = waysOut(gravity);
  for (let near = 0; near < MAX_DISTANCE * voxelSize; ) {
    const far = near + Math.max(FIRST_STRIDE * voxelSize, near * STRIDE_SHARE);
    for (const way of ways) {
      const share = way === ways[0] ? 1 : 1 / UPWARD_BIAS;
      if (isFree(way, far * share)) return exit(way, near * share, far * share);
    }
    near = far;
  }
  return null;
}
