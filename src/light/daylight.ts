// How much daylight reaches each sample of a grid. It has no notion of up, so it serves a planet too.
import type { Kernel } from '../kernels/kernel.js';
import { BLOCK_SIDE } from '../storage/block.js';
import type { Octree } from '../storage/octree.js';
import { GRID_SIDE, type LightOrder, type LitGrid, type Place, rowsOf, SLOT_ROWS, slotsFrom } from './grid.js';

const ROW = GRID_SIDE;
const LAYER = ROW * ROW;
const SAMPLES = LAYER * ROW;
/** The samples between these two have all of their neighbours in the array. */
const FIRST = LAYER + ROW + 1;
const LAST = SAMPLES - 1 - FIRST;

const SOLID = 0;
const AIR = 1;
/** Air on the grid's faces. */
const RIM = 2;
const SKY = 3;

/** A smaller patch of air on the grid's faces is a cave that crosses them, not the sky. */
const LEAST_SKY = 1000;
/** Over 1, so that open ground has full light at any slope. */
const GAIN = 1.2;
const BEAM_BITS = 14;
/** The share of light that is left after a voxel, where it has to turn corners. */
const FALL_OFF = 0.9;

function readKinds(signs: Uint16Array, corner: Place): Uint8Array {
  const kinds = new Uint8Array(SAMPLES);
  for (const slot of slotsFrom(corner)) {
    const rows = rowsOf(slot);
    const start = BLOCK_SIDE * (slot.x - corner.x + (slot.y - corner.y) * ROW + (slot.z - corner.z) * LAYER);
    for (let row = 0; row < SLOT_ROWS; row++) {
      let at = start + (row & 15) + (row >> 4) * LAYER;
      for (let air = ~signs[rows + row] & 0xffff; air; air >>= 1, at += ROW) kinds[at] = air & AIR;
    }
  }
  return kinds;
}

function findSky(kinds: Uint8Array): void {
  const faces: number[] = [];
  for (let u = 0; u < ROW; u++) {
    for (let v = 0; v < ROW; v++) {
      for (let w = 0; w < ROW; w += ROW - 1) {
        faces.push(w + u * ROW + v * LAYER, u + w * ROW + v * LAYER, u + v * ROW + w * LAYER);
      }
    }
  }
  for (const at of faces) if (kinds[at] === AIR) kinds[at] = RIM;
  for (const seed of faces) {
    if (kinds[seed] !== RIM) continue;
    const patch = [seed];
    kinds[seed] = SKY;
    for (const at of patch) {
      for (let stride = 1; stride <= LAYER; stride *= ROW) {
        const place = Math.floor(at / stride) % ROW;
        if (place > 0 && kinds[at - stride] === RIM) kinds[patch[patch.push(at - stride) - 1]] = SKY;
        if (place < ROW - 1 && kinds[at + stride] === RIM) kinds[patch[patch.push(at + stride) - 1]] = SKY;
      }
    }
    if (patch.length < LEAST_SKY) for (const at of patch) kinds[at] = SOLID;
  }
}

/**
 * Adds the light that enters through one face. It is blurred at each layer and lost in the walls, so it carries far
 * into a wide opening, and hardly at all into a narrow one. `across` and `down` are the strides within a layer.
 */
function addBeam(
  light: Uint8Array,
  kinds: Uint8Array,
  start: number,
  step: number,
  across: number,
  down: number,
): void {
  const [beam, blurred] = [new Int32Array(LAYER), new Int32Array(LAYER)];
  const gain = Math.round(255 * GAIN);
  for (let layer = 0; layer < ROW - 1; layer++) {
    let any = 0;
    for (let v = 0; v < ROW; v++) {
      for (let i = v * ROW, end = i + ROW, at = start + layer * step + v * down; i < end; i++, at += across) {
        const kind = kinds[at];
        if (kind === AIR) {
          // 7282 / 65536 is a ninth.
          beam[i] = ((blurred[i - ROW] + blurred[i] + blurred[i + ROW]) * 7282) >> 16;
          light[at] = Math.min(255, light[at] + ((beam[i] * gain) >> BEAM_BITS));
        } else beam[i] = kind === SKY ? 1 << BEAM_BITS : 0;
        any |= beam[i];
      }
    }
    if (any === 0) return;
    for (let i = 1; i < LAYER - 1; i++) blurred[i] = beam[i - 1] + beam[i] + beam[i + 1];
  }
}

function spread(light: Uint8Array, kinds: Uint8Array, lod: number): void {
  const kept = Math.round(256 * FALL_OFF ** (1 << lod));
  for (const way of [1, -1, 1, -1]) {
    for (let at = way > 0 ? FIRST : LAST; at >= FIRST && at <= LAST; at += way) {
      if (kinds[at] !== AIR || light[at] === 255) continue;
      const beside = Math.max(light[at - 1], light[at + 1], light[at - ROW], light[at + ROW]);
      light[at] = Math.max(light[at], (Math.max(beside, light[at - LAYER], light[at + LAYER]) * kept) >> 8);
    }
  }
}

/** Blurs among the air alone. That also lights the first layer of solid samples, between which a surface lies. */
function blur(light: Uint8Array, kinds: Uint8Array): void {
  // The weight of air is in the high half of each sum, and its light in the low half.
  let [from, to] = [new Int32Array(SAMPLES), new Int32Array(SAMPLES)];
  for (let at = 0; at < SAMPLES; at++) if (kinds[at] !== SOLID) from[at] = 0x10000 | light[at];
  for (let stride = 1; stride <= LAYER; stride *= ROW) {
    for (let at = stride; at < SAMPLES - stride; at++) to[at] = from[at - stride] + 2 * from[at] + from[at + stride];
    [from, to] = [to, from];
  }
  for (let at = FIRST; at <= LAST; at++) light[at] = from[at] && (from[at] & 0xffff) / (from[at] >> 16);
}

/** The outermost two layers of the result mean nothing. */
export function findDaylight(kernel: Kernel, edits: Octree, order: LightOrder): LitGrid {
  const { lod, corner, stale } = order;
  const signs = order.signs.slice();
  for (const slot of stale) {
    const [side, rows] = [BLOCK_SIDE << lod, rowsOf(slot)];
    kernel.findSlotSigns(edits, slot.x * side, slot.y * side, slot.z * side, lod);
    for (let row = 0; row < SLOT_ROWS; row++) signs[rows + row] = kernel.signRow(row);
  }
  const kinds = readKinds(signs, corner);
  findSky(kinds);
  const light = new Uint8Array(SAMPLES);
  for (let at = 0; at < SAMPLES; at++) if (kinds[at] === SKY) light[at] = 255;
  for (const [step, across, down] of [
    [1, ROW, LAYER],
    [ROW, 1, LAYER],
    [LAYER, 1, ROW],
  ]) {
    addBeam(light, kinds, 0, step, across, down);
    addBeam(light, kinds, (ROW - 1) * step, -step, across, down);
  }
  spread(light, kinds, lod);
  blur(light, kinds);
  return { signs, light };
}
