// Builds the triangles of every case of a cell. The tables would be a fifth of the module's download; tables/ has them,
// and explains the rules.
import { REGULAR_RECIPE, TRANSITION_RECIPE } from './recipes';

/** The address of each case's patches: a corner count and that many edge numbers for each, then a zero. */
export const REGULAR_CASES = memory.data((256 + 512) * 4, 4);
export const TRANSITION_CASES = REGULAR_CASES + 256 * 4;
const PATCHES = memory.data(16384);

const MAX_EDGES = 16;
/** For each edge, one more than the edge that follows it on an outline, or zero. */
const SUCCESSORS = memory.data(MAX_EDGES);
/** The edges of one outline, in order. */
const LOOP = memory.data(MAX_EDGES);

/** The next byte to read in a recipe, and the next to write in PATCHES. */
let source: usize = 0;
let target: usize = 0;

function write(byte: i32): void {
  store<u8>(target++, byte);
}

/**
 * Fills SUCCESSORS, and returns where the recipe's faces end. Going round a face, each run of solid corners is cut off
 * by a segment of its own.
 */
function linkEdges(faces: usize, cellCase: i32): usize {
  let face = faces;
  while (load<u8>(face)) {
    const count = <i32>load<u8>(face++);
    let wasSolid = 1;
    let entry = -1;
    // Twice round, since a run may pass the first corner.
    for (let i = 0; i <= count << 1; i++) {
      const corner = face + ((i % count) << 1);
      const solid = (cellCase >> load<u8>(corner)) & 1;
      const edge = <i32>load<u8>(corner, 1);
      if (solid > wasSolid) entry = edge;
      if (solid < wasSolid && entry >= 0) store<u8>(entry, edge + 1, SUCCESSORS);
      wasSolid = solid;
    }
    face += count << 1;
  }
  return face + 1;
}

/** Writes the triangles of the part of LOOP that the chord from `first` to `last` cuts off. */
function fill(first: i32, last: i32): void {
  if (last - first < 2) return;
  const apex = first + (last - first > 2 ? <i32>load<u8>(source++) : 1);
  fill(first, apex);
  write(load<u8>(first, LOOP));
  write(load<u8>(apex, LOOP));
  write(load<u8>(last, LOOP));
  fill(apex, last);
}

/** Writes the patch whose outline starts at an edge, if any does, and takes that outline out of SUCCESSORS. */
function writePatch(start: i32): void {
  let length = 0;
  for (let edge = start; load<u8>(edge, SUCCESSORS); length++) {
    const next = <i32>load<u8>(edge, SUCCESSORS) - 1;
    store<u8>(length, edge, LOOP);
    store<u8>(edge, 0, SUCCESSORS);
    edge = next;
  }
  if (length === 0) return;
  write(3 * (length - 2));
  fill(0, length - 1);
}

function buildCases(addresses: usize, count: i32, recipe: usize): void {
  for (let cellCase = 0; cellCase < count; cellCase++) {
    store<usize>(addresses + (cellCase << 2), target);
    const apexes = linkEdges(recipe, cellCase);
    if (cellCase === 0) source = apexes;
    for (let edge = 0; edge < MAX_EDGES; edge++) writePatch(edge);
    write(0);
  }
}

export function prepareCases(): void {
  target = PATCHES;
  buildCases(REGULAR_CASES, 256, REGULAR_RECIPE);
  buildCases(TRANSITION_CASES, 512, TRANSITION_RECIPE);
}
