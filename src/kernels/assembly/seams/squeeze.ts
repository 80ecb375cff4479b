// Makes room for transition cells, by pushing the vertices of a chunk's outer cells away from each seam.
// A seam mask has bit 2 × axis for the chunk's low face on that axis, and the next bit for its high face.
import { grainOf, MAX_VERTICES, NORMALS, originOn, POSITIONS, positionOf, stepsFromOrigin } from '../mesher/mesh';

/** How far a vertex on a seam is pushed, as a share of a cell. */
const SQUEEZE = 0.25;

/** One byte for each vertex: 1 if it was moved. */
export const MOVED = memory.data(MAX_VERTICES, 16);
/** The chunk's side along each axis, in position steps. */
const SIDES = memory.data(12, 4);
const PUSH = memory.data(24, 8);

export function sideOn(axis: i32): i32 {
  return load<i32>(axis << 2, SIDES);
}

function normalOf(vertex: i32, axis: i32): f64 {
  return load<f32>(vertex * 12 + (axis << 2), NORMALS);
}

/** Fills PUSH. False if the vertex stays: far from every seam, or on a face where the neighbour expects it unmoved. */
function findPush(vertex: i32, seams: i32): bool {
  let pushed = false;
  for (let axis = 0; axis < 3; axis++) {
    const fromLow = positionOf(vertex, axis);
    const fromHigh = sideOn(axis) - fromLow;
    const high = i32(fromHigh < fromLow);
    const distance = min(fromLow, fromHigh);
    const seam = (seams >> (axis * 2 + high)) & 1;
    if (!seam && distance === 0) return false;
    const push = seam ? <f64>max((sideOn(axis) >> 4) - distance, 0) * SQUEEZE : 0;
    store<f64>(axis << 3, high ? -push : push, PUSH);
    if (push > 0) pushed = true;
  }
  return pushed;
}

function move(vertex: i32): void {
  // Only the part of the push in the tangent plane is kept, or a groove would run along the seam.
  let alongNormal = 0.0;
  for (let axis = 0; axis < 3; axis++) alongNormal += load<f64>(axis << 3, PUSH) * normalOf(vertex, axis);
  let share = 1.0;
  for (let axis = 0; axis < 3; axis++) {
    const push = load<f64>(axis << 3, PUSH) - alongNormal * normalOf(vertex, axis);
    store<f64>(axis << 3, push, PUSH);
    // The vertex stops one step short of the chunk's faces.
    const room = max((push < 0 ? positionOf(vertex, axis) : sideOn(axis) - positionOf(vertex, axis)) - 1, 0);
    if (abs(push) > <f64>room + 0.25) share = min(share, <f64>room / abs(push));
  }
  for (let axis = 0; axis < 3; axis++) {
    const steps = <i32>nearest(load<f64>(axis << 3, PUSH) * share);
    store<i32>(vertex * 12 + (axis << 2), positionOf(vertex, axis) + steps, POSITIONS);
    if (steps !== 0) store<u8>(vertex, 1, MOVED);
  }
}

/** Squeezes the first `cellVertices` of `total` vertices. The rest belong to the finer neighbours too, and stay. */
export function squeeze(cellVertices: i32, total: i32, lod: i32, seams: i32): void {
  for (let axis = 0; axis < 3; axis++)
    store<i32>(axis << 2, stepsFromOrigin(axis, originOn(axis) + (16 << lod)) & -grainOf(lod), SIDES);
  memory.fill(MOVED, 0, total);
  for (let vertex = 0; vertex < cellVertices; vertex++) if (findPush(vertex, seams)) move(vertex);
}
