// Classifies each sample of a daylight grid as ground, air, or air that the sky shines into.
import type { Vec3 } from '../../base/maths/vector.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import { eachSlot, LAYER, OUTER_SIDE, OUTER_SPACING, ROW, SAMPLES, SLOT_ROWS, slotIndex } from './grid.js';

/** Every kind but SOLID and AIR is even. It marks air on the grid's faces, and is the light that enters there. */
export const SOLID = 0;
export const AIR = 1;
const SKY = 254;
/** Air on the grid's faces, until it is known to be sky or not. */
const UNDECIDED = 2;

/** A smaller patch of air on the grid's faces is a cave that crosses them, not the sky. */
const MIN_SKY_SAMPLES = 1000;
/** With the light of an outer grid, sky can be told from cave down to a patch of this size. */
const MIN_SKY_SAMPLES_WITH_OUTER = 64;

function readKinds(signs: Uint16Array, corner: Vec3): Uint8Array {
  const kinds = new Uint8Array(SAMPLES);
  eachSlot(corner, (x, y, z) => {
    const rows = SLOT_ROWS * slotIndex(x, y, z);
    const start = BLOCK_SIDE * (x - corner.x + (y - corner.y) * ROW + (z - corner.z) * LAYER);
    for (let row = 0; row < SLOT_ROWS; row++) {
      let at = start + (row & 15) + (row >> 4) * LAYER;
      for (let air = ~signs[rows + row] & 0xffff; air; air >>= 1, at += ROW) kinds[at] = air & AIR;
    }
  });
  return kinds;
}

/** Lists the samples on the grid's faces. A sample on an edge is listed more than once. */
function listFaces(): Int32Array {
  const faces = new Int32Array(6 * LAYER);
  for (let u = 0, count = 0; u < ROW; u++) {
    for (let v = 0; v < ROW; v++) {
      for (let w = 0; w < ROW; w += ROW - 1) {
        faces[count++] = w + u * ROW + v * LAYER;
        faces[count++] = u + w * ROW + v * LAYER;
        faces[count++] = u + v * ROW + w * LAYER;
      }
    }
  }
  return faces;
}

/** Flood-fills the air on the faces. A region of at least `least` samples becomes sky, and a smaller one solid. */
function findSky(kinds: Uint8Array, faces: Int32Array, least: number): void {
  const region = new Int32Array(faces.length);
  let size = 0;
  const join = (at: number): void => {
    if (kinds[at] !== UNDECIDED) return;
    kinds[at] = SKY;
    region[size++] = at;
  };
  for (let i = 0; i < faces.length; i++) if (kinds[faces[i]] === AIR) kinds[faces[i]] = UNDECIDED;
  for (let i = 0; i < faces.length; i++) {
    size = 0;
    join(faces[i]);
    for (let next = 0; next < size; next++) {
      const at = region[next];
      for (let stride = 1; stride <= LAYER; stride *= ROW) {
        const place = ((at / stride) | 0) % ROW;
        if (place > 0) join(at - stride);
        if (place < ROW - 1) join(at + stride);
      }
    }
    if (size < least) while (size > 0) kinds[region[--size]] = SOLID;
  }
}

/**
 * Dims the sky by the outer grid's light. A cave whose mouth crosses a face joins the sky's region, but must not shine.
 */
function applyOuterLight(kinds: Uint8Array, faces: Int32Array, outer: Uint8Array): void {
  const nearest = (place: number): number => ((place % ROW) / OUTER_SPACING + 0.5) | 0;
  for (let i = 0; i < faces.length; i++) {
    const at = faces[i];
    if (kinds[at] !== SKY) continue;
    const light = outer[nearest(at) + OUTER_SIDE * (nearest((at / ROW) | 0) + OUTER_SIDE * nearest((at / LAYER) | 0))];
    // Squared, as dim light would otherwise be counted once for each face that it enters by.
    kinds[at] = ((light * light) >> 8) & SKY;
  }
}

export function classifySamples(signs: Uint16Array, corner: Vec3, outer: Uint8Array | null): Uint8Array {
  const [kinds, faces] = [readKinds(signs, corner), listFaces()];
  findSky(kinds, faces, outer ? MIN_SKY_SAMPLES_WITH_OUTER : MIN_SKY_SAMPLES);
  if (outer) applyOuterLight(kinds, faces, outer);
  return kinds;
}
