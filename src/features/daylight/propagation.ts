// The worker's job that finds how much daylight reaches each sample of a grid. It needs no up, so it serves planets
// too.

import { transfer } from '../../base/threads/messages.js';
import type { Kernel } from '../../kernels/kernel.js';
import type { BackgroundJob } from '../../terrain/jobs/background-job.js';
import { BLOCK_SIDE } from '../../volume/block.js';
import type { Octree } from '../../volume/octree.js';
import { type PackedTree, treeOf } from '../../volume/packed-tree.js';
import { cubeBox } from '../../volume/sample-box.js';
import { writeAtlas } from './atlas.js';
import { AIR, classifySamples, SOLID } from './classify.js';
import { buffersOf, LAYER, type LightGrid, type LightRequest, ROW, SAMPLES, SLOT_ROWS, slotIndex } from './grid.js';
import { addBytes, blurBytes, LANES, maskOf, nextBytes, nonzero, previousBytes, wordsOf } from './packed-bytes.js';

const ROW_WORDS = ROW / LANES;
const LAYER_WORDS = LAYER / LANES;
const WORDS = SAMPLES / LANES;
/** From word FIRST to word LAST, every sample has all its neighbours in the array. */
const FIRST = LAYER_WORDS + ROW_WORDS + 1;
const LAST = WORDS - 1 - FIRST;

/** The share of light that is left after a voxel, where it has to turn corners. */
const FALL_OFF = 0.9;

/** `AIR` is the only odd kind. */
const airIn = (kinds: number): number => maskOf(kinds);
const countAir = (kind: number): number => (kind + 255) >> 8;
const skyIn = (kinds: number): number => kinds & ~airIn(kinds);

/**
 * Adds the light that enters through two opposite faces. The light is blurred at each layer and lost in the walls, so
 * it carries far into a wide opening, and hardly at all into a narrow one. `step` is the stride between layers, and
 * `down` the stride between their rows.
 */
function addBeams(light: Int32Array, kinds: Int32Array, step: number, down: number): void {
  for (const way of [1, -1]) {
    // Each buffer has a spare row at either end.
    const [beam, blurred] = [0, 1].map(() => new Int32Array(LAYER_WORDS + 2 * ROW_WORDS));
    for (let layer = way > 0 ? 0 : ROW - 1, any = 1; any !== 0 && layer >= 0 && layer < ROW; layer += way) {
      any = 0;
      for (let row = 0, i = ROW_WORDS; row < ROW; row++) {
        for (let at = layer * step + row * down, end = at + ROW_WORDS; at < end; at++, i++) {
          const kind = kinds[at];
          if (kind === SOLID) {
            beam[i] = 0;
            continue;
          }
          beam[i] = (blurBytes(blurred[i - ROW_WORDS], blurred[i], blurred[i + ROW_WORDS]) & airIn(kind)) | skyIn(kind);
          light[at] = addBytes(light[at], beam[i]);
          any |= beam[i];
        }
      }
      for (let i = ROW_WORDS; i < ROW_WORDS + LAYER_WORDS; i++) {
        const word = beam[i];
        blurred[i] = blurBytes(previousBytes(beam[i - 1], word), word, nextBytes(word, beam[i + 1]));
      }
    }
  }
}

/** Swaps x and y, so that beams along x can be worked a row at a time too. */
function transpose(from: Uint8Array): Uint8Array<ArrayBuffer> {
  const to = new Int32Array(WORDS);
  for (let layer = 0, word = 0; layer < SAMPLES; layer += LAYER) {
    for (let column = layer; column < layer + ROW; column++) {
      for (let at = column; at < layer + LAYER; at += LANES * ROW) {
        to[word++] = from[at] | (from[at + ROW] << 8) | (from[at + 2 * ROW] << 16) | (from[at + 3 * ROW] << 24);
      }
    }
  }
  return new Uint8Array(to.buffer);
}

function directLight(kinds: Uint8Array): Uint8Array<ArrayBuffer> {
  const alongX = new Uint8Array(SAMPLES);
  addBeams(wordsOf(alongX), wordsOf(transpose(kinds)), ROW_WORDS, LAYER_WORDS);
  const light = transpose(alongX);
  const words = wordsOf(light);
  addBeams(words, wordsOf(kinds), ROW_WORDS, LAYER_WORDS);
  addBeams(words, wordsOf(kinds), LAYER_WORDS, ROW_WORDS);
  // A quarter more, so that open ground has full light at any slope.
  for (let at = 0; at < WORDS; at++) words[at] = addBytes(words[at], (words[at] >>> 2) & 0x3f3f3f3f);
  return light;
}

/** Carries light around corners, by sweeping to and fro over the air that is not fully lit. */
function spreadLight(light: Uint8Array, kinds: Uint8Array, lod: number): void {
  const kept = Math.round(256 * FALL_OFF ** (1 << lod));
  const [lightWords, kindWords, dim] = [wordsOf(light), wordsOf(kinds), [] as number[]];
  for (let word = FIRST; word <= LAST; word++) if (airIn(kindWords[word]) & ~lightWords[word]) dim.push(word * LANES);
  for (const way of [1, -1, 1, -1]) {
    for (let i = 0; i < dim.length; i++) {
      for (let lane = 0, at = dim[i] + (way > 0 ? 0 : LANES - 1); lane < LANES; lane++, at += way) {
        if (kinds[at] !== AIR) continue;
        const beside = Math.max(light[at - 1], light[at + 1], light[at - ROW], light[at + ROW]);
        light[at] = Math.max(light[at], (Math.max(beside, light[at - LAYER], light[at + LAYER]) * kept) >> 8);
      }
    }
    dim.reverse();
  }
}

/** Each byte becomes the OR of the 27 around it. */
function dilate(words: Int32Array): void {
  const spare = new Int32Array(WORDS);
  for (let at = 1; at < WORDS - 1; at++) {
    const word = words[at];
    spare[at] = previousBytes(words[at - 1], word) | word | nextBytes(word, words[at + 1]);
  }
  for (let at = ROW_WORDS; at < WORDS - ROW_WORDS; at++) {
    words[at] = spare[at - ROW_WORDS] | spare[at] | spare[at + ROW_WORDS];
  }
  for (let at = FIRST; at <= LAST; at++) spare[at] = words[at - LAYER_WORDS] | words[at] | words[at + LAYER_WORDS];
  words.set(spare);
}

/** The weighted mean light of the air among the 27 samples around `middle`, of which at least one must be air. */
function meanAround(light: Uint8Array, kinds: Uint8Array, middle: number): number {
  let [sum, weights] = [0, 0];
  for (let z = -1; z <= 1; z++) {
    for (let y = -1; y <= 1; y++) {
      const at = middle + y * ROW + z * LAYER;
      const weight = (2 - z * z) * (2 - y * y);
      sum += weight * (light[at - 1] + 2 * light[at] + light[at + 1]);
      weights += weight * (countAir(kinds[at - 1]) + 2 * countAir(kinds[at]) + countAir(kinds[at + 1]));
    }
  }
  return sum / weights;
}

/** Blurs among the air alone. That also lights the first layer of solid samples, between which a surface lies. */
function blur(light: Uint8Array, kinds: Uint8Array, blurred: Uint8Array): void {
  // Most samples have only full light around them, or none. Bit 0 says that some light is near, and bit 1 some shade.
  const [lightWords, kindWords, near] = [wordsOf(light), wordsOf(kinds), wordsOf(blurred)];
  for (let at = 0; at < WORDS; at++) {
    const word = lightWords[at];
    near[at] = (nonzero(word) & 0x01010101) | (nonzero(~word) & airIn(kindWords[at]) & 0x02020202);
  }
  dilate(near);
  for (let word = FIRST; word <= LAST; word++) {
    const flags = near[word];
    near[word] = maskOf(flags);
    for (let mixed = maskOf(flags & (flags >> 1)), at = word * LANES; mixed !== 0; mixed >>>= 8, at++) {
      if (mixed & 1) blurred[at] = meanAround(light, kinds, at);
    }
  }
}

/** Fills the request's grid with light. The outermost two layers of samples are not valid. */
function findDaylight(kernel: Kernel, edits: Octree, request: LightRequest): LightGrid {
  const { lod, corner, grid, stale, outer } = request;
  for (const { x, y, z } of stale) {
    const [side, rows] = [BLOCK_SIDE << lod, SLOT_ROWS * slotIndex(x, y, z)];
    kernel.findSigns(edits, cubeBox(x * side, y * side, z * side, side), lod);
    for (let row = 0; row < SLOT_ROWS; row++) grid.signs[rows + row] = kernel.signRow(row);
  }
  const kinds = classifySamples(grid.signs, corner, outer);
  const light = directLight(kinds);
  spreadLight(light, kinds, lod);
  const blurred = new Uint8Array(SAMPLES);
  blur(light, kinds, blurred);
  writeAtlas(blurred, grid.atlas);
  return grid;
}

export const daylightJob: BackgroundJob<{ request: LightRequest; edits: PackedTree }, LightGrid> = {
  name: 'daylight',
  create:
    (kernel) =>
    ({ request, edits }) => {
      const lit = findDaylight(kernel, treeOf(edits), request);
      return transfer(lit, buffersOf(lit));
    },
};
