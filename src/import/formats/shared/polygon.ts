// Triangulates one polygon: as a fan where that does not fold, and otherwise by ear clipping.
import earcut from 'earcut';
import { capRim } from '../../voxelizer/topology/caps.js';
import { pairEdges, rimOf } from '../../voxelizer/topology/edges.js';

/** Cuts a polygon, which may be concave or bent, into triangles that face its way. Returns places in `vertices`. */
export function triangulate(positions: ArrayLike<number>, vertices: readonly number[]): number[] {
  const flat = flatten(positions, vertices);
  const fan: number[] = [];
  let folds = false;
  for (let corner = 2; corner < vertices.length; corner++) {
    fan.push(0, corner - 1, corner);
    folds ||= twiceArea(flat, 0, corner - 1, corner) < 0;
  }
  if (!folds) return fan;

  const ears = earcut(flat);
  let area = 0;
  for (let at = 0; at < ears.length; at += 3) area += twiceArea(flat, ears[at], ears[at + 1], ears[at + 2]);
  if (area < 0) ears.reverse();
  if (ears.length === fan.length) return ears;

  // earcut skips repeated and collinear corners, but neighbouring faces meet at them. Close the slits that this leaves.
  const difference = Uint32Array.from([...ears, ...fan.reverse()]);
  return ears.concat(capRim(rimOf(difference, pairEdges(difference)), vertices.length));
}

function twiceArea(flat: number[], a: number, b: number, c: number): number {
  return (
    (flat[b * 2] - flat[a * 2]) * (flat[c * 2 + 1] - flat[a * 2 + 1]) -
    (flat[b * 2 + 1] - flat[a * 2 + 1]) * (flat[c * 2] - flat[a * 2])
  );
}

/** The corners as pairs, seen along the axis from which the polygon looks largest and runs counter-clockwise. */
function flatten(positions: ArrayLike<number>, vertices: readonly number[]): number[] {
  const part = (corner: number, axis: number): number =>
    positions[vertices[corner] * 3 + (axis % 3)] - positions[vertices[0] * 3 + (axis % 3)];
  let best = 0;
  let bestArea = 0;
  for (let axis = 0; axis < 3; axis++) {
    let area = 0;
    for (let i = 2; i < vertices.length; i++) {
      area += part(i - 1, axis + 1) * part(i, axis + 2) - part(i - 1, axis + 2) * part(i, axis + 1);
    }
    if (Math.abs(area) <= Math.abs(bestArea)) continue;
    best = axis;
    bestArea = area;
  }
  const flat: number[] = [];
  for (let i = 0; i < vertices.length; i++) flat.push(part(i, best + 1), part(i, best + 2) * (bestArea < 0 ? -1 : 1));
  return flat;
}
