// The data that a terrain's kernels read: gradients, cell cases, and whatever its field adds. The mesher fills in the colours.
import { CASE_END, PATCH_START, REGULAR_CELLS, TRANSITION_CELLS } from '../../../tables/cell-tables.js';
import { permutationFor } from '../../generate/compiler/noise.js';
import type { Buffers } from '../buffers.js';
import { FIXED_WORDS, LAYERS, REGULAR_CASES, SQUARES, TRANSITION_CASES } from './layout.js';

/** The twelve gradients point at a cube's edges. Each is three pairs of bits, from the top of a byte down. */
const GRADIENTS = Array.from({ length: 12 }, (_, i) => {
  const [first, second] = [i & 1 ? 3 : 1, i & 2 ? 3 : 1];
  return (first << (i < 8 ? 6 : 4)) | (second << (i < 4 ? 4 : 2));
});

function fillGradients(words: Uint32Array, seed: number): void {
  const permutation = permutationFor(seed);
  const gradients = permutation.map((value) => GRADIENTS[value % 12]);
  const pairs = Uint16Array.from(gradients, (own, i) => (own << 8) | gradients[(i + 1) & 255]);
  for (let j = 0; j < 256; j++) {
    const [own, next] = [permutation[j], permutation[(j + 1) & 255]];
    words[LAYERS + j] = own | (next << 8);
    for (let i = 0; i < 256; i++)
      words[SQUARES + 256 * j + i] = (pairs[(i + own) & 255] << 16) | pairs[(i + next) & 255];
  }
}

export class Tables {
  /** Laid end to end, these arrays are the buffer's content. */
  readonly parts = [new Uint32Array(FIXED_WORDS)];
  words = FIXED_WORDS;

  constructor(seed: number) {
    const [fixed] = this.parts;
    fillGradients(fixed, seed);
    fixed.set(this.appendCases(REGULAR_CELLS), REGULAR_CASES);
    fixed.set(this.appendCases(TRANSITION_CELLS), TRANSITION_CASES);
  }

  upload(buffers: Buffers): void {
    buffers.reserve('tables', 4 * this.words);
    let end = 0;
    for (const part of this.parts) {
      buffers.write('tables', part, end);
      end += part.byteLength;
    }
  }

  /** Appends an array, and returns where it starts. */
  append(words: Uint32Array<ArrayBuffer>): number {
    this.parts.push(words);
    this.words += words.length;
    return this.words - words.length;
  }

  /** Returns where each case starts. It has a count of corners and that many edges for each patch, and then a zero. */
  private appendCases(table: readonly number[]): number[] {
    const words = Uint32Array.from(table);
    const starts = [this.append(words)];
    let patch = 0;
    for (const [at, value] of table.entries()) {
      if (value < PATCH_START) words[patch]++;
      else [words[at], patch] = [0, at];
      if (value === CASE_END) starts.push(starts[0] + at + 1);
    }
    return starts.slice(0, -1);
  }
}
