import { field } from 'karst';
import { expect, test } from 'vitest';
import { describeNoise } from '../../src/generate/compiler/noise.js';
import { cubeBox } from '../../src/volume/sample-box.js';
import { seededRandom } from '../support/meshes.js';
import { at, kernelFor, openWorld } from '../support/worlds.js';

const STYLES = { fbm: (n) => n, ridged: (n) => 1 - 2 * n, billow: (n) => 2 * n - 1 };
const STEPS = [-3, -2, -1, 0, 1, 2, 3];

function scramble(word) {
  const once = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** One octave as docs/reference/fields.md states it, in doubles, from all 7³ cells around. */
function bruteForce({ scale, skew: key, offsets }, position) {
  const [x, y, z] = position.map((voxels, axis) => (voxels * scale + offsets[axis]) / 2 ** 24);
  let [first, second, owner, furthest] = [Infinity, Infinity, 0, [0, 0]];
  for (const i of STEPS) {
    for (const j of STEPS) {
      for (const k of STEPS) {
        const [u, v, w] = [Math.floor(x) + i, Math.floor(y) + j, Math.floor(z) + k];
        const hash = scramble(scramble(scramble(key + u) + v) + w);
        const inCell = (shift) => ((hash >>> shift) & 1023) / 1024;
        const distance = Math.sqrt((u - x + inCell(0)) ** 2 + (v - y + inCell(10)) ** 2 + (w - z + inCell(20)) ** 2);
        const steps = Math.max(Math.abs(i), Math.abs(j), Math.abs(k));
        if (distance < first) [first, second, owner, furthest] = [distance, first, hash, [steps, furthest[0]]];
        else if (distance < second) [second, furthest] = [distance, [furthest[0], steps]];
      }
    }
  }
  const id = (scramble(owner) >>> 8) / 2 ** 24;
  return { distance: Math.min(first, 1), edge: Math.min(second - first, 1), id, steps: Math.max(...furthest) };
}

test.each([
  [{ wavelength: 9.7 }, 1, 300, [0, 0, 0]],
  [{ wavelength: 2.3, salt: 5 }, 0.25, 1.5e7, [0, 0, 0]],
  [{ wavelength: 700, octaves: 3, gain: 0.4, lacunarity: 2.3, amplitude: -0.5 }, 1, 1.5e7, [3.25, -0.625, -7.5]],
  [{ wavelength: 40, octaves: 2, style: 'ridged' }, 2, 5000, [0, 0, 0]],
  [{ wavelength: 12, style: 'billow' }, 0.5, 1.5e7, [-0.125, 40.5, 0]],
])('agrees with brute force: %j, voxels of %d m, %d voxels out, warped by %j', (options, voxelSize, reach, offset) => {
  for (const output of ['distance', 'edge', 'id']) {
    const node = field.cellular({ ...options, output });
    const { octaves } = describeNoise(node, 77, voxelSize);
    const kernel = kernelFor({ density: field.warp(node, at(...offset)) }, { seed: 77, voxelSize });
    const random = seededRandom(1);
    expect((voxelSize * 2 ** 24) / octaves[0].scale / node.wavelength).toBeCloseTo(1, 4);
    for (let i = 0; i < 100; i++) {
      const voxel = [0, 1, 2].map(() => Math.round((random() * 2 - 1) * reach));
      const position = voxel.map((own, axis) => own + offset[axis] / voxelSize);
      const values = octaves.map((octave) => STYLES[node.style](bruteForce(octave, position)[output]));
      const expected = values.reduce((sum, value, octave) => sum + node.amplitude * node.gain ** octave * value, 0);
      expect(kernel.evaluate(cubeBox(...voxel, 1))[0]).toBeCloseTo(expected, 5);
    }
  }
});

test('it finds the rare points that lie two cells away, whatever the other lanes hold', () => {
  const node = field.cellular({ wavelength: 3.1, output: 'edge' });
  const [octave] = describeNoise(node, 0, 1).octaves;
  const kernel = kernelFor({ density: node });
  const values = kernel.evaluate(cubeBox(0, 0, 0, 19)).slice(0, 19 ** 3);
  let rare = 0;
  for (const [i, value] of values.entries()) {
    const voxel = [Math.floor(i / 19) % 19, i % 19, Math.floor(i / 361)];
    const { edge, steps } = bruteForce(octave, voxel);
    if (steps > 1) rare++;
    if (Math.abs(value - edge) > 1e-6 || kernel.evaluate(cubeBox(...voxel, 1))[0] !== value) expect.fail(`at ${voxel}`);
  }
  expect(rare).toBeGreaterThan(0);
});

test('distance and edge are continuous, and the id changes only on an edge', async () => {
  const world = await openWorld(1);
  const fields = ['distance', 'edge', 'id'].map((output) => field.cellular({ wavelength: 4, output }));
  const step = 0.02;
  const along = (t) => fields.map((node) => world.sample(node, at(1e7 + 0.48 * t, -0.6 * t, 0.64 * t)));
  const steepest = [0, 0];
  const edgesAtChanges = [];
  for (let i = 1, last = along(0); i < 30_000; i++) {
    const next = along(i * step);
    for (const k of [0, 1]) steepest[k] = Math.max(steepest[k], Math.abs(next[k] - last[k]) / (step / 4));
    if (next[2] !== last[2]) edgesAtChanges.push(next[1]);
    last = next;
  }
  expect(steepest[0]).toBeLessThan(1.001);
  expect(steepest[1]).toBeLessThan(2.001);
  expect(edgesAtChanges.length).toBeGreaterThan(150);
  expect(Math.max(...edgesAtChanges)).toBeLessThan(2.001 * (step / 4));
});

test('ids are spread evenly, do not repeat, and differ by seed and salt', () => {
  const ids = (seed, salt, x) => {
    const kernel = kernelFor({ density: field.cellular({ wavelength: 0.25, output: 'id', salt }) }, { seed });
    return [...kernel.evaluate(cubeBox(x, 0, 0, 16)).subarray(0, 4096)];
  };
  const base = ids(1, 0, 0);
  for (let tenth = 0; tenth < 10; tenth++) {
    expect(Math.abs(base.filter((id) => Math.floor(id * 10) === tenth).length - 410)).toBeLessThan(70);
  }
  const all = [base, ids(2, 0, 0), ids(1, 1, 0), ids(1, 0, 64), ids(1, 0, 2 ** 22)].flat();
  expect(new Set(all).size).toBeGreaterThan(all.length - 40);
});

test.each(['distance', 'edge', 'id'])('bounds on the %s decide most small boxes, and rightly', (output) => {
  const kernel = kernelFor({ density: field.sub(field.cellular({ wavelength: 90, output }), 0.4) });
  const random = seededRandom(3);
  let decided = 0;
  for (let i = 0; i < 1000; i++) {
    const box = cubeBox(...[0, 1, 2].map(() => Math.floor(random() * 2e7 - 1e7)), 5);
    const claim = kernel.bound(box);
    if (claim === 0) continue;
    decided++;
    const values = kernel.evaluate(box).subarray(0, 125);
    expect(values.every((value) => value < 0 === claim < 0)).toBe(true);
  }
  expect(decided).toBeGreaterThan(600);
});

test('an unknown output is refused by name', () => {
  expect(() => field.cellular({ wavelength: 5, output: 'walls' })).toThrow(/cellular's output must be one of/);
  expect(() => field.cellular({})).toThrow(/cellular's wavelength/);
});
