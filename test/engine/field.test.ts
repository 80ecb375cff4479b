import { field, terrains } from 'karst';
import { expect, test } from 'vitest';
import { seededRandom } from '../support/meshes.js';
import { randomField } from '../support/random-fields.js';
import { at, ORIGIN, openWorld } from '../support/worlds.js';

/** What each op means, in plain doubles. */
function meaningOf(node, p) {
  if (typeof node === 'number') return node;
  const args = node.args.map((arg, i) => (node.op === 'warp' && i === 0 ? 0 : meaningOf(arg, p)));
  const [a, b, c, d] = args;
  const from = ['x', 'y', 'z'].map((axis) => p[axis] - node.center?.[axis]);
  const fillet = Math.max(node.radius - Math.abs(a - b), 0) ** 2 / (4 * node.radius);
  const meanings = {
    x: () => p.x,
    y: () => p.y,
    z: () => p.z,
    add: () => args.reduce((sum, term) => sum + term),
    sub: () => a - b,
    mul: () => a * b,
    div: () => (b === 0 ? 0 : a / b),
    min: () => Math.min(...args),
    max: () => Math.max(...args),
    abs: () => Math.abs(a),
    floor: () => Math.floor(a),
    sqrt: () => Math.sqrt(Math.max(a, 0)),
    clamp: () => Math.min(Math.max(a, b), c),
    mix: () => a + (b - a) * c,
    select: () => (a < 0 ? b : c),
    smoothMin: () => Math.min(a, b) - fillet,
    smoothMax: () => Math.max(a, b) + fillet,
    warp: () => meaningOf(node.args[0], at(p.x + b, p.y + c, p.z + d)),
    sphere: () => Math.hypot(...from) - node.radius,
    box: () => {
      const past = ['x', 'y', 'z'].map((axis, i) => Math.abs(from[i]) - node.size[axis] / 2);
      return past.every((part) => part < 0) ? Math.max(...past) : Math.hypot(...past.filter((part) => part > 0));
    },
    curve: () => {
      const next = node.points.findIndex(([input]) => input > a);
      if (next <= 0) return node.points.at(next)[1];
      const [[x0, y0], [x1, y1]] = node.points.slice(next - 1);
      return y0 + ((y1 - y0) * (a - x0)) / (x1 - x0);
    },
  };
  return meanings[node.op]();
}

test('random graphs evaluate to what their ops mean', async () => {
  for (let seed = 1; seed <= 150; seed++) {
    const random = seededRandom(seed);
    const graph = randomField(random, { noise: false, depth: 3 });
    const voxelSize = seed % 2 ? 1 : 0.5;
    const world = await openWorld(graph, { voxelSize });
    const points = Array.from({ length: 40 }, () => at(...[0, 1, 2].map(() => Math.round(random() * 60 - 30))));
    const wrong = points.filter((point) => {
      const expected = meaningOf(graph, point);
      return !(Math.abs(world.densityAt(point) - expected) <= 1e-3 * (1 + Math.abs(expected)));
    });
    // At a step of floor or select, float32 can land on the other side.
    expect(wrong.length, `seed ${seed}`).toBeLessThanOrEqual(1);
    await world.dispose();
  }
});

test('no op makes a NaN or an infinity', async () => {
  const { x, mul, sub, div, sqrt, add } = field;
  let huge = mul(x, 1e30);
  for (let i = 0; i < 6; i++) huge = mul(huge, add(huge, huge));
  for (const graph of [sub(huge, mul(huge, 2)), div(x, x), div(1e30, mul(x, 1e-38)), sqrt(sub(-1, x)), mul(huge, 0)]) {
    const world = await openWorld(graph);
    for (const point of [ORIGIN, at(3, 0, 0)]) expect(Math.abs(world.densityAt(point))).toBeLessThanOrEqual(2 ** 56);
  }
});

test('a curve steps where two points share an input, and is exact at its points', async () => {
  const points = [
    [0.1, 0],
    [2, 3],
    [4, 3],
    [4, 7],
  ];
  const world = await openWorld(field.curve(field.x, points));
  expect([-5, 2, 3, 4, 9].map((x) => world.densityAt(at(x, 0, 0)))).toEqual([0, 3, 3, 7, 7]);
});

test('a node that is used twice is compiled once', async () => {
  let graph = field.y;
  for (let i = 0; i < 40; i++) graph = field.add(graph, graph);
  expect((await openWorld(graph)).densityAt(at(0, 3, 0))).toBe(3 * 2 ** 40);
});

test('a thousand shapes can be joined one by one', async () => {
  const spheres = Array.from({ length: 1000 }, (_, i) => field.sphere({ center: at(10 * i, 0, 0), radius: 2 }));
  const world = await openWorld(spheres.reduce((all, next) => field.min(all, next)));
  expect([0, 9990, 5005].map((x) => world.densityAt(at(x, 0, 0)))).toEqual([-2, -2, 3]);
});

test('a graph survives JSON, and does not change with its inputs', async () => {
  const center = at(1, 2, 3);
  const graph = field.add(field.sphere({ center, radius: 5 }), randomField(seededRandom(9)));
  const copy = JSON.parse(JSON.stringify(graph), (key, value) =>
    key === 'heights' ? Float32Array.from(Object.values(value)) : value,
  );
  center.x = 100;
  const [a, b] = [await openWorld(graph), await openWorld(copy)];
  for (let i = 0; i < 20; i++) expect(a.densityAt(at(i, -i, 2 * i))).toBe(b.densityAt(at(i, -i, 2 * i)));
});

test('a material field is rounded down, and kept within the list', async () => {
  const materials = [0, 1, 2].map((i) => ({ name: `m${i}`, color: i }));
  const world = await openWorld(0, { terrain: { density: -1, material: field.mul(field.x, 0.5), materials } });
  expect([-9, 1, 2, 3, 4, 50].map((x) => world.materialAt(at(x, 0, 0)))).toEqual([0, 0, 1, 1, 2, 2]);
  expect(world.materials).toEqual(materials);
});

test('the flat terrain is grass on soil on rock', async () => {
  const world = await openWorld(0, { terrain: terrains.flat() });
  expect(world.densityAt(at(5.5, 2.25, -8))).toBe(2.25);
  expect([-0.1, -3, -20].map((y) => world.materials[world.materialAt(at(0, y, 0))].name)).toEqual([
    'grass',
    'soil',
    'rock',
  ]);
});

test('a world has the graph as it was at the call, in its save too', async () => {
  const map = { op: 'heightmap', heights: new Float32Array(512 ** 2).fill(5), width: 512, depth: 512, spacing: 2 };
  const noise = { op: 'simplex2', wavelength: 9, amplitude: 0 };
  const opening = openWorld(field.add(field.sub(field.y, map), noise));
  map.heights.fill(9);
  noise.amplitude = 50;
  const world = await opening;
  const copy = await openWorld(1, { snapshot: await world.save() });
  expect([world, copy].map((each) => each.densityAt(at(3, 1, 3)))).toEqual([-4, -4]);
});

test('lists of `min` that start alike count as few steps as they did in version 1', async () => {
  const terms = Array.from({ length: 5600 }, (_, i) => field.add(field.y, i + 0.5));
  const terrain = {
    density: field.min(...terms, field.add(field.y, 1e5)),
    material: field.min(...terms.slice(0, 5040)),
  };
  expect((await openWorld(1, { terrain })).densityAt(at(0, 2, 0))).toBe(2.5);
});
