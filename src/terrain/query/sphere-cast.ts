// Sweeps a sphere along a ray, against the triangles of the LOD 0 surface.
import { nearestContact, type Triangle, type TriangleContact } from '../../base/maths/triangle.js';
import {
  addScaled,
  distanceToSegment,
  dot,
  length,
  scale,
  subtract,
  type Vec3,
  vec3,
} from '../../base/maths/vector.js';
import { searchSurface } from './cells.js';
import { isInGround } from './raycast.js';
import { materialAt } from './samples.js';
import type { Surface } from './surface.js';
import type { Hit } from './types.js';

/** In voxels: a gap this small is a touch. */
const TOUCH = 1e-6;
/** Twice the depth to which a sphere may pass through an edge, as a multiple of TOUCH. */
const GRAZE = 16;
const MAX_STEPS = 64;
const NO_SPAN = vec3(0, 0, 0);

/** `direction` has unit length. The hit's point and normal are those of the contact; its distance is the centre's. */
export function sphereCast(
  surface: Surface,
  origin: Vec3,
  direction: Vec3,
  radius: number,
  maxDistance: number,
): Hit | null {
  if (isInGround(surface, origin)) {
    return { point: origin, normal: scale(direction, -1), distance: 0, material: materialAt(surface, origin) };
  }
  const touch = TOUCH * surface.kernel.image.voxelSize;
  let hit: Hit | null = null;
  let clearance = Infinity;
  let reach = maxDistance;

  // The distance to a triangle is convex along the ray, so Newton's steps close in on the touch and never pass it.
  const approach = (triangle: Triangle): [travelled: number, contact: TriangleContact] | null => {
    for (let step = 0, travelled = 0; step < MAX_STEPS && travelled <= reach; step++) {
      const contact = nearestContact(triangle, addScaled(origin, direction, travelled), NO_SPAN);
      const [gap, closing] = [contact.distance - radius, -dot(contact.normal, direction)];
      // A sphere that rests on the ground is free to leave it, and to slide over the edges between its triangles.
      const grazes = contact.onRim ? closing * Math.abs(closing) * radius <= GRAZE * touch : closing <= TOUCH;
      if (gap < -touch) return [travelled, contact];
      if (gap <= touch) return grazes ? null : [travelled, contact];
      if (closing <= TOUCH) return null;
      travelled += gap / closing;
    }
    return null;
  };

  searchSurface(surface, {
    direction,
    isNear: (point, margin) => distanceToSegment(point, origin, scale(direction, reach)) <= radius + margin,
    visit(triangle, materials) {
      const [distance, contact] = approach(triangle) ?? [];
      if (!contact || distance === undefined) return false;
      const { point, normal } = contact;
      // Of the triangles that the sphere starts in, the deepest counts.
      if (distance === reach && contact.distance >= clearance) return false;
      const apart = triangle.corners.map((corner) => length(subtract(corner, point)));
      hit = { point, normal, distance, material: materials[apart.indexOf(Math.min(...apart))] };
      [reach, clearance] = [distance, contact.distance];
      return false;
    },
  });
  return hit;
}
