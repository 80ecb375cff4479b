import { field } from 'karst';
import { expect, onTestFinished, test } from 'vitest';
import { withRoad } from '../../bench/scenes.js';
import { cubeBox } from '../../src/volume/sample-box.js';
import { seededRandom } from '../support/meshes.js';
import { maskedField } from '../support/random-fields.js';
import { at, bothKernels, HILLS, kernelFor, openWorld } from '../support/worlds.js';

const { add, sub, mul, min, mix, clamp, simplex2, simplex3, warp, x, y } = field;

const bitsIn = (kernel, box, side) => [...new Int32Array(kernel.evaluate(box).slice(0, side ** 3).buffer)];

/** Counts the bytes of points that pass through the kernel's compiled loops during `work`. */
function loopWork(kernel, work) {
  const { table } = kernel.exports;
  // A module that imports a function of four integers, and exports it again.
  const wrapper = new WebAssembly.Module(
    Uint8Array.from(Buffer.from('0061736d0100000001080160047f7f7f7f0002070101610162000007050101660000', 'hex')),
  );
  let bytes = 0;
  const loops = Array.from({ length: table.length }, (_, place) => table.get(place));
  for (const [place, loop] of loops.entries()) {
    const counted = (points, offset, length, scope) => {
      bytes += length;
      loop(points, offset, length, scope);
    };
    table.set(place, new WebAssembly.Instance(wrapper, { a: { b: counted } }).exports.f);
  }
  work();
  for (const [place, loop] of loops.entries()) table.set(place, loop);
  return bytes;
}

/** The work for a box of samples, once the field has been pruned for it. */
function workAt(kernel, atX) {
  const evaluate = () => kernel.evaluate(cubeBox(atX, 1, 0, 15));
  evaluate();
  return loopWork(kernel, evaluate);
}

test('pruning changes no bit of a value, whatever was asked before', () => {
  let negativeZeros = 0;
  for (let seed = 101; seed <= 130; seed++) {
    const random = seededRandom(seed);
    const terrain = { density: maskedField(random, 2) };
    const [pruned, whole] = bothKernels(terrain, { seed });
    for (let i = 0; i < 40; i++) {
      // The boxes share columns, which are cached under one pruning and read under another.
      const box = cubeBox(...[120, 400, 8].map((reach) => 4 * Math.round((random() - 0.5) * (reach / 4))), 5);
      const expected = bitsIn(whole, box, 5);
      negativeZeros += expected.filter((bits) => bits === 1 << 31).length;
      expect(bitsIn(pruned, box, 5), `seed ${seed}`).toEqual(expected);
    }
  }
  expect(negativeZeros).toBeGreaterThan(1000);
});

test('a product with zero keeps the sign of what was pruned', async () => {
  const density = mul(simplex3({ wavelength: 5 }), clamp(x, 0, 1));
  const [kernel, world] = [kernelFor({ density }), await openWorld(1)];
  const values = [...kernel.evaluate({ ...cubeBox(-90, 0, 0, 1), maxY: 15 }).subarray(0, 16)];
  expect(values).toEqual(values.map((_, height) => world.sample(density, at(-90, height, 0))));
  expect([0, -0].map((zero) => values.some((value) => Object.is(value, zero)))).toEqual([true, true]);
});

test('a road costs little far from it, and only its near segments count beside it', () => {
  const terrain = { density: withRoad(HILLS, 200) };
  const [pruned, whole] = bothKernels(terrain);
  expect(workAt(pruned, 28_000)).toBeLessThan(workAt(whole, 28_000) / 20);
  expect(workAt(pruned, 0)).toBeLessThan(workAt(whole, 0) / 4);
});

test('away from a border, one side of a mix is not computed', () => {
  // Each warp takes a loop of its own, so the loops tell how many noises ran.
  const biome = (salt) =>
    [1, 2, 3, 4, 5, 6].reduce((shift, i) => warp(simplex2({ wavelength: 50 * i, salt }), { x: mul(shift, 9) }), y);
  const kernel = kernelFor({ density: mix(biome(1), biome(2), clamp(mul(x, 0.01), 0, 1)) });
  expect(workAt(kernel, 4096)).toBeLessThan(0.65 * workAt(kernel, 48));
});

test('the largest fields are compiled with pauses, into modules that any browser links at once', async () => {
  const terms = Array.from({ length: 2400 }, (_, i) => mul(add(x, i), sub(y, i / 7)));
  const density = min(...terms);
  const { compile } = WebAssembly;
  const sizes = [];
  WebAssembly.compile = (bytes) => {
    sizes.push(bytes.length);
    return compile(bytes);
  };
  let pauses = 0;
  const ticking = setInterval(() => sizes.length === 0 && pauses++);
  onTestFinished(() => {
    clearInterval(ticking);
    WebAssembly.compile = compile;
  });
  const world = await openWorld(density);
  expect(pauses).toBeGreaterThan(3);
  expect(sizes.length).toBeGreaterThan(1);
  expect(Math.max(...sizes)).toBeLessThan(2 ** 20);
  const expected = Math.min(...terms.map((_, i) => (i - 3) * (5 - i / 7)));
  expect(world.sample(density, at(-3, 5, 0)) / expected).toBeCloseTo(1, 5);
});
