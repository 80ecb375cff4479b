import { field, terrains } from 'karst';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cubeBox } from '../../src/volume/sample-box.js';
import { expectCollected } from '../support/collected.js';
import { seededRandom } from '../support/meshes.js';
import { randomField } from '../support/random-fields.js';
import { at, dig, kernelFor, ORIGIN, openWorld } from '../support/worlds.js';

test.each([1, 0.3])('at lattice points it is what the terrain gets, with voxels of %d m', async (voxelSize) => {
  const world = await openWorld(1, { seed: 8, voxelSize });
  const random = seededRandom(voxelSize * 10);
  for (const graph of [terrains.alpine().density, ...Array.from({ length: 20 }, () => randomField(random))]) {
    const kernel = kernelFor({ density: graph }, { seed: 8, voxelSize });
    for (let i = 0; i < 30; i++) {
      const voxel = [0, 1, 2].map(() => Math.round((random() * 2 - 1) * (i % 2 ? 40 : 1e7)));
      const point = at(...voxel.map((own) => Number((own * voxelSize).toFixed(1))));
      expect(world.sample(graph, point) + 0).toBe(kernel.evaluate(cubeBox(...voxel, 1))[0] + 0);
    }
  }
});

test('between lattice points it is the field itself, not a blend', async () => {
  const { x, y, z, floor, select, sub, sphere } = field;
  const world = await openWorld(1, { voxelSize: 4 });
  const point = at(0.5, -2.75, 9.25);
  const fields = [x, y, z, floor(y), select(sub(x, 0.4), 3, 7), select(sub(x, 0.6), 3, 7), 2.5];
  expect(fields.map((graph) => world.sample(graph, point))).toEqual([0.5, -2.75, 9.25, -3, 7, 3, 2.5]);
  expect(world.sample(sphere({ center: at(1e7, 0, 0), radius: 1 }), at(1e7 + 0.375, 0.5, 0))).toBe(-0.375);
});

test('it ignores edits, and leaves the terrain alone', async () => {
  const world = await openWorld(field.y);
  await world.edit(dig(ORIGIN, 5));
  expect(world.sample(field.y, at(0, -2, 0))).toBe(-2);
  expect(world.sample(field.x, at(50, -9, 0))).toBe(50);
  expect(world.densityAt(at(50, -9, 0))).toBe(-9);
});

test('throw-away fields share one memory, which stops growing', async () => {
  const world = await openWorld(1);
  const { Instance } = WebAssembly;
  const memories = [];
  class Counted extends Instance {
    constructor(...args) {
      super(...args);
      if (this.exports.memory) memories.push(this.exports.memory);
    }
  }
  vi.stubGlobal('WebAssembly', Object.create(WebAssembly, { Instance: { value: Counted } }));
  onTestFinished(() => vi.unstubAllGlobals());
  const level = (height) =>
    field.heightmap({ heights: new Float32Array(160_000).fill(height), width: 400, depth: 400, spacing: 1 });
  const kept = field.add(level(-7), field.x);
  for (let i = 0; i < 40; i++) {
    expect(world.sample(level(i), ORIGIN)).toBe(i);
    expect(world.sample(kept, at(i, 0, 0))).toBe(i - 7);
  }
  expect(memories).toHaveLength(1);
  expect(memories[0].buffer.byteLength).toBeLessThan(20 << 20);
});

test('the modules of compiled fields are limited for all worlds together, and go with their world', async () => {
  const [first, second] = [await openWorld(1), await openWorld(1)];
  const kernelsOf = (world) => {
    expect(world.sample(field.x, at(3, 0, 0))).toBe(3);
    return new WeakRef(world.sampler.kernels);
  };
  const early = kernelsOf(first);
  for (let i = 0; i < 4200; i++) second.sample(field.abs(field.x), ORIGIN);
  await expectCollected([early]);
  const late = kernelsOf(first);
  await first.dispose();
  await expectCollected([late]);
});

test('a field is read only once', async () => {
  const world = await openWorld(1);
  const args = vi.fn(() => [field.x]);
  const graph = Object.defineProperty({ op: 'abs' }, 'args', { get: args });
  expect([-1, -2, 3].map((x) => world.sample(graph, at(x, 0, 0)))).toEqual([1, 2, 3]);
  expect(args).toHaveBeenCalledTimes(1);
});

test('bad input is refused, and sampling goes on', async () => {
  const world = await openWorld(1);
  const map = field.heightmap({ heights: Float32Array.of(4), width: 1, depth: 1, spacing: 1 });
  const refusal = (code) => expect.objectContaining({ name: 'KarstError', code });
  for (const graph of [undefined, Number.NaN, () => 1, { op: 'add', args: [map, { op: 'abs' }] }]) {
    expect(() => world.sample(graph, ORIGIN)).toThrow(refusal('invalid-field'));
  }
  expect(() => world.sample(map, at(Number.NaN, 0, 0))).toThrow(refusal('invalid-argument'));
  expect(() => world.sample(map, at(1e9, 0, 0))).toThrow(refusal('limit'));
  expect(world.sample(map, ORIGIN)).toBe(4);
  await world.dispose();
  expect(() => world.sample(map, ORIGIN)).toThrow(refusal('disposed'));
});
