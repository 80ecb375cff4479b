// A field graph as the plain JavaScript that a careful programmer would write over simplex-noise. Nothing is computed
// twice, and what ignores height is computed once for each column.
import type { Terrain, Vec3 } from 'karst';
import { createNoise2D, createNoise3D } from 'simplex-noise';
import { runAtOnce } from '../src/base/threads/steps.js';
import { Arena } from '../src/generate/compiler/arena.js';
import { lowerTerrain } from '../src/generate/compiler/compile.js';
import { CONSTANT, type Expression, Expressions, inOrder } from '../src/generate/compiler/expressions.js';
import { isFlat, type Noise, seededRandom } from '../src/generate/compiler/noise.js';
import { checkTerrain } from '../src/generate/field/terrain.js';
import * as ops from '../src/kernels/assembly/layout.js';
import { SEED } from './measure.js';
import { SIDE } from './peers.js';

const ARITHMETIC: Record<number, (a: string, b: string, c: string) => string> = {
  [ops.ADD]: (a, b) => `${a} + ${b}`,
  [ops.SUBTRACT]: (a, b) => `${a} - ${b}`,
  [ops.MULTIPLY]: (a, b) => `${a} * ${b}`,
  [ops.DIVIDE]: (a, b) => `${b} === 0 ? 0 : ${a} / ${b}`,
  [ops.MINIMUM]: (a, b) => `Math.min(${a}, ${b})`,
  [ops.MAXIMUM]: (a, b) => `Math.max(${a}, ${b})`,
  [ops.ABSOLUTE]: (a) => `Math.abs(${a})`,
  [ops.FLOOR]: (a) => `Math.floor(${a})`,
  [ops.ROOT]: (a) => `Math.sqrt(Math.max(${a}, 0))`,
  [ops.SELECT]: (test, negative, otherwise) => `${test} < 0 ? ${negative} : ${otherwise}`,
};

const STYLES: Record<number, (value: string) => string> = {
  [ops.FBM]: (value) => value,
  [ops.RIDGED]: (value) => `(1 - 2 * Math.abs(${value}))`,
  [ops.BILLOW]: (value) => `(2 * Math.abs(${value}) - 1)`,
};

/** Each octave has its origin where karst puts it, so both make the same ground. */
function simplexCode(noise: Noise, warp: string[]): string {
  const axes = isFlat(noise) ? [0, 2] : [0, 1, 2];
  const terms = noise.octaves.map(({ scale, offsets, amplitude }) => {
    const sum = offsets.slice(0, axes.length).reduce((a, b) => a + b);
    const unskew = sum * (isFlat(noise) ? (3 - Math.sqrt(3)) / 6 : 1 / 6);
    const place = axes.map((axis, i) => {
      const voxels = warp.length > 0 ? `(${'xyz'[axis]} + ${warp[axis]})` : 'xyz'[axis];
      return `${voxels} * ${scale / 2 ** 24} + ${(offsets[i] - unskew) / 2 ** 24}`;
    });
    return `${amplitude} * ${STYLES[noise.style](`noise${axes.length}(${place})`)}`;
  });
  return terms.join(' + ');
}

const nameOf = ({ op, id, parameters }: Expression): string => (op === CONSTANT ? `(${parameters[0]})` : `v${id}`);

function codeOf({ op, operands, parameters, noise }: Expression): string {
  const [a, b, c, d] = operands.map(nameOf);
  if (op === ops.COORDINATE) return `${'xyz'[parameters[0]]} - ${parameters[1]}`;
  return noise ? simplexCode(noise, b ? [b, c, d] : []) : ARITHMETIC[op](a, b, c);
}

/** Fills `samples`, x fastest, with the density around the chunk at `origin`, whose cells are `spacing` metres wide. */
type Sampler = (origin: Vec3, spacing: number, samples: Float32Array) => void;

/** The terrain must have no cellular noise and no heightmap. */
export function peerSampler(terrain: Terrain): Sampler {
  const [density] = runAtOnce(lowerTerrain(new Expressions(), new Arena(), checkTerrain(terrain), SEED, 1));
  const varying = new Set<Expression>();
  const [byColumn, bySample]: string[][] = [[], []];
  for (const step of inOrder([density])) {
    const { op, parameters, noise, operands } = step;
    const readsHeight = noise ? !isFlat(noise) : op === ops.COORDINATE && parameters[0] === 1;
    if (readsHeight || operands.some((operand) => varying.has(operand))) varying.add(step);
    if (op !== CONSTANT) (varying.has(step) ? bySample : byColumn).push(`const ${nameOf(step)} = ${codeOf(step)};`);
  }
  const code = `
    function column(x, lowest, z, spacing, samples, first) {
      ${byColumn.join('\n')}
      for (let j = 0; j < ${SIDE}; j++) {
        const y = lowest + j * spacing;
        ${bySample.join('\n')}
        samples[first + j * ${SIDE}] = ${nameOf(density)};
      }
    }
    return ({ x, y, z }, spacing, samples) => {
      for (let k = 0; k < ${SIDE}; k++) {
        for (let i = 0; i < ${SIDE}; i++) {
          column(x + (i - 1) * spacing, y - spacing, z + (k - 1) * spacing, spacing, samples, k * ${SIDE * SIDE} + i);
        }
      }
    };`;
  return new Function('noise2', 'noise3', code)(createNoise2D(seededRandom(SEED)), createNoise3D(seededRandom(SEED)));
}
