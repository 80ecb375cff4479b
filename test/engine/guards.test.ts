import { field } from 'karst';
import { expect, test } from 'vitest';
import { runAtOnce } from '../../src/base/threads/steps.js';
import { Arena } from '../../src/generate/compiler/arena.js';
import { Expressions } from '../../src/generate/compiler/expressions.js';
import { isGuarded, withGuards } from '../../src/generate/compiler/guards.js';
import { Lowering } from '../../src/generate/compiler/lower.js';
import { noisesIn } from '../../src/generate/compiler/skipping.js';
import { cubeBox } from '../../src/volume/sample-box.js';
import { kernelFor } from '../support/worlds.js';

const { add, sub, select, simplex3, y, z } = field;
// Each noise is known by its count of octaves.
const [one, two, three, four] = [1, 2, 3, 4].map((octaves) => simplex3({ wavelength: 7, octaves, salt: octaves }));

function guardedIn(graph) {
  const e = new Expressions();
  const root = runAtOnce(new Lowering(e, new Arena(), 1, 1).lower(graph));
  const noises = noisesIn(runAtOnce(withGuards(e, [root])));
  const counts = noises.map(({ noise }) => noise.octaves.length);
  expect(new Set(counts).size).toBe(counts.length);
  return counts.filter((_, i) => isGuarded(noises[i])).sort();
}

test('only a noise that one side of a select alone needs has a guard, and none is computed twice', () => {
  expect(guardedIn(select(one, two, add(three, y)))).toEqual([2, 3]);
  expect(guardedIn(add(two, select(y, two, three)))).toEqual([3]);
  expect(guardedIn(select(y, add(one, two), add(one, three)))).toEqual([2, 3]);
  expect(guardedIn(select(y, select(one, two, 0), four))).toEqual([2, 4]);
});

test('nested selects pick the values of their sides, in tiles that take one side or both', () => {
  const box = cubeBox(0, 0, 0, 16);
  const valuesOf = (density) => [
    ...kernelFor({ density })
      .evaluate(box)
      .subarray(0, 16 ** 3),
  ];
  // A tile is half a layer of z, so the outer test is the same throughout each, and the inner one in some.
  const [outer, inner] = [sub(z, 10), add(sub(z, 4), one)];
  const [outers, inners, twos, threes, fours] = [outer, inner, two, three, four].map(valuesOf);
  const expected = outers.map((test, i) => (test >= 0 ? fours : inners[i] < 0 ? twos : threes)[i]);
  expect(valuesOf(select(outer, select(inner, two, three), four))).toEqual(expected);
});
