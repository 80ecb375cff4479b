// Triangles of a chunk with seams, where squeezing and welding can collapse one. Deleting a flat triangle would leave
// a pinhole, so its whole patch is fanned from a new vertex instead.
import {
  addTriangle,
  copyVertex,
  INDICES,
  indexCount,
  POSITIONS,
  positionOf,
  setIndexCount,
  setVertexCount,
  vertexCount,
} from '../mesher/mesh';
import { sideOn } from './squeeze';
import { claimPosition, weldedVertex } from './weld';

/** For each edge of the cell being triangulated, its vertex as u16. */
export const CELL_VERTICES = memory.data(16 * 2, 16);
/** The sides of a patch's outline, as two u16 vertices each. */
const OUTLINE = memory.data(48 * 4, 16);
const SIDE_END = 2;
/** A fan's new vertex, its hub, is tried at the middle of its patch, and then at steps around that. */
const HUB_TRIES = 125;
const NUDGES = memory.data<i8>([0, 1, -1, 2, -2]);

function isFlat(a: i32, b: i32, c: i32): bool {
  const ux = <i64>(positionOf(b, 0) - positionOf(a, 0));
  const uy = <i64>(positionOf(b, 1) - positionOf(a, 1));
  const uz = <i64>(positionOf(b, 2) - positionOf(a, 2));
  const vx = <i64>(positionOf(c, 0) - positionOf(a, 0));
  const vy = <i64>(positionOf(c, 1) - positionOf(a, 1));
  const vz = <i64>(positionOf(c, 2) - positionOf(a, 2));
  return ux * vy === uy * vx && uy * vz === uz * vy && uz * vx === ux * vz;
}

function indexAt(place: i32): i32 {
  return load<u16>(place << 1, INDICES);
}

function sideStart(side: i32): i32 {
  return load<u16>(side << 2, OUTLINE);
}

function sideEnd(side: i32): i32 {
  return load<u16>(side << 2, OUTLINE + SIDE_END);
}

/** Fills OUTLINE with the sides, of the triangles from `firstIndex` on, that no other cancels. Returns their count. */
function traceOutline(firstIndex: i32): i32 {
  let count = 0;
  for (let place = firstIndex; place < indexCount; place++) {
    const start = indexAt(place);
    const end = indexAt(place % 3 === 2 ? place - 2 : place + 1);
    let opposite = 0;
    while (opposite < count && (sideStart(opposite) !== end || sideEnd(opposite) !== start)) opposite++;
    if (opposite < count) store<u32>(opposite << 2, load<u32>(--count << 2, OUTLINE), OUTLINE);
    else store<u32>(count++ << 2, start | (end << 16), OUTLINE);
  }
  return count;
}

function placeHub(hub: i32, sides: i32, attempt: i32): bool {
  for (let axis = 0, digits = attempt; axis < 3; axis++, digits /= 5) {
    let sum = 0;
    for (let side = 0; side < sides; side++) sum += positionOf(sideStart(side), axis);
    const middle = min(max(sum / sides, 3), sideOn(axis) - 3);
    store<i32>(hub * 12 + (axis << 2), middle + load<i8>(digits % 5, NUDGES), POSITIONS);
  }
  for (let side = 0; side < sides; side++) if (isFlat(sideStart(side), sideEnd(side), hub)) return false;
  return claimPosition(hub) === hub;
}

/** Replaces the triangles from `firstIndex` on with a fan. */
function fan(firstIndex: i32): void {
  const sides = traceOutline(firstIndex);
  setIndexCount(firstIndex);
  if (sides === 0) return;
  const hub = vertexCount;
  setVertexCount(hub + 1);
  copyVertex(sideStart(0), hub);
  let attempt = 0;
  while (attempt < HUB_TRIES && !placeHub(hub, sides, attempt)) attempt++;
  for (let side = 0; side < sides; side++) addTriangle(sideStart(side), sideEnd(side), hub);
}

function cornerAt(address: usize): i32 {
  return weldedVertex(load<u16>((<i32>load<u8>(address)) << 1, CELL_VERTICES));
}

/** Adds a case's patches, on CELL_VERTICES. */
export function addPatches(patches: usize): void {
  for (let next = patches; load<u8>(next); ) {
    const end = next + 1 + load<u8>(next);
    const firstIndex = indexCount;
    let flat = false;
    for (next++; next < end; next += 3) {
      const a = cornerAt(next);
      const b = cornerAt(next + 1);
      const c = cornerAt(next + 2);
      if (a === b || b === c || c === a) continue;
      addTriangle(a, b, c);
      if (isFlat(a, b, c)) flat = true;
    }
    if (flat) fan(firstIndex);
  }
}
