import { createWalker, createWorld, field, terrains } from 'karst';
import { voxelize } from 'karst/voxelize';
import { expect, test } from 'vitest';
import { box } from '../support/meshes.js';
import { expectRefusal } from '../support/refusal.js';
import { at, build, DOWN, dig, groundAt, ORIGIN, openWorld, sphere } from '../support/worlds.js';

const model = await voxelize(box([0, 0, 0], [1, 1, 1]), { resolution: 8 });
const ray = { origin: at(0, 5, 0), direction: DOWN };
const tool = { type: 'dig', radius: 2, reach: 10 };
const digging = (shape) => (world) => world.edit({ type: 'dig', shape });
const withDensity = (density) => () => createWorld({ workers: 0, terrain: { density } });

test.each([
  ['radius', (world) => world.edit(dig(ORIGIN, Number.NaN))],
  ['radius', (world) => world.edit(dig(ORIGIN, Infinity))],
  ['radius', (world) => world.edit(dig(ORIGIN, -1))],
  ['radius', (world) => world.edit(dig(ORIGIN, '3'))],
  ['edit[1].shape.center.y', (world) => world.edit([dig(ORIGIN, 3), dig(at(0, Number.NaN, 0), 3)])],
  ['edit[0]', (world) => world.edit(new Array(1))],
  ['edit', (world) => world.edit()],
  ['"melt"', (world) => world.edit({ type: 'melt', shape: sphere(ORIGIN, 3) })],
  ['blend', (world) => world.edit({ ...dig(ORIGIN, 3), blend: -1 })],
  ['material', (world) => world.edit(build(ORIGIN, 3, 5))],
  ['material', (world) => world.edit({ type: 'paint', shape: sphere(ORIGIN, 3) })],
  ['"torus"', digging({ type: 'torus' })],
  ['size.z', digging({ type: 'box', center: ORIGIN, size: at(1, 1, -1) })],
  ['rotation', digging({ type: 'box', center: ORIGIN, size: at(1, 1, 1), rotation: { ...ORIGIN, w: 0 } })],
  ['shape.to', digging({ type: 'capsule', from: ORIGIN, radius: 1 })],
  ['scale', digging({ type: 'model', model, position: ORIGIN, scale: 0 })],
  ['JSON', digging({ type: 'model', model: JSON.parse(JSON.stringify(model)), position: ORIGIN })],
  ['direction', (world) => world.raycast({ ...ray, direction: ORIGIN })],
  ['direction', (world) => world.editAlongRay({ ...ray, direction: ORIGIN }, tool)],
  ['maxDistance', (world) => world.raycast(ray, { maxDistance: -1 })],
  ['reach', (world) => world.editAlongRay(ray, { ...tool, reach: Number.NaN })],
  ['point.x', (world) => world.densityAt({})],
  ['point', (world) => world.materialAt(null)],
  ['viewDistance', (world) => world.addViewer({ position: ORIGIN, viewDistance: -5 })],
  ['position', (world) => world.addViewer({})],
  ['"swop"', (world) => world.on('swop', () => {})],
  ['world', () => createWalker({}, { position: ORIGIN })],
  ['seed', () => createWorld({ seed: Number.NaN })],
  ['voxelSize', () => createWorld({ voxelSize: 0 })],
  ['workers', () => createWorld({ workers: 1.5 })],
  ['color', () => createWorld({ terrain: { density: 1, materials: [{ name: 'rock', color: 'grey' }] } })],
  ['wavelength', () => field.simplex2({ wavelength: 0 })],
  ['octaves', () => field.simplex3({ wavelength: 1, octaves: 1000 })],
  ['options', () => field.sphere(null)],
])('bad input names its cause, %s, and changes nothing (%#)', async (cause, call) => {
  const world = await openWorld(0, { terrain: terrains.flat() });
  await expectRefusal(() => call(world), 'invalid-argument', cause);
  await world.idle();
  expect([world.revision, world.densityAt(at(0, -1, 0)), [...world.chunks()]]).toEqual([0, -1, []]);
});

test.each([
  ['"wobble"', withDensity({ op: 'wobble' })],
  ['"toString"', withDensity({ op: 'abs', args: [{ op: 'toString' }] })],
  ['a function', withDensity(() => 0)],
  ['terrain.density', withDensity(undefined)],
  ['takes 2', withDensity({ op: 'sub', args: [1] })],
  ['NaN', () => field.add(1, Number.NaN)],
  ['one or more', () => field.min()],
  [
    'rising',
    () =>
      field.curve(field.x, [
        [1, 0],
        [0, 1],
      ]),
  ],
])('a malformed field names its cause, %s', (cause, call) => expectRefusal(call, 'invalid-field', cause));

const loop = { op: 'abs', args: [] };
loop.args.push(loop);
const doubling = Array.from({ length: 40 }).reduce(
  (graph, _, i) => field.add(graph, field.warp(graph, { x: 2 ** -i })),
  field.x,
);

test.each([
  ['radius', (world) => world.edit(dig(ORIGIN, 1e9))],
  ['center', (world) => world.edit(dig(at(1e12, 0, 0), 1))],
  ['size', digging({ type: 'box', center: ORIGIN, size: at(1, 5000, 1) })],
  ['length', digging({ type: 'capsule', from: ORIGIN, to: at(1e6, 0, 0), radius: 1 })],
  ['as scaled', digging({ type: 'model', model, position: ORIGIN, scale: 1e5 })],
  ['reach', (world) => world.editAlongRay(ray, { ...tool, reach: 1e5, pierce: true })],
  ['origin', (world) => world.raycast({ ...ray, origin: at(0, 0, -1e9) })],
  ['detailDistance', (world) => world.addViewer({ position: ORIGIN, detailDistance: 1e5 })],
  ['viewDistance', (world) => world.addViewer({ position: ORIGIN, viewDistance: 1e9 })],
  ['contains itself', withDensity(loop)],
  ['steps', withDensity(doubling)],
])('input past a limit is refused: %s', async (cause, call) => {
  const world = await openWorld(field.y);
  await expectRefusal(() => call(world), 'limit', cause);
  expect(world.revision).toBe(0);
});

test('what this version cannot do is refused, not ignored', async () => {
  const world = await openWorld(field.y);
  await expectRefusal(() => world.edit({ ...dig(ORIGIN, 2), detach: 'yes' }), 'invalid-argument', 'detach');
  await expectRefusal(() => createWorld({ backend: {} }), 'invalid-argument', 'backend');
});

test('the limits allow ten million voxels out, and a ray stops at the edge of the world', async () => {
  const world = await openWorld(field.y, { voxelSize: 0.5 });
  await world.edit(dig(at(5e6, 0, -5e6), 4));
  expect(groundAt(world, 5e6, -5e6).y).toBeCloseTo(-4, 1);
  expect(world.raycast({ origin: at(8e6, 50, 0), direction: at(1, -1, 0) })).toBeNull();
});

test('every call after dispose is refused, but for tidying up', async () => {
  const world = await openWorld(field.y);
  const viewer = world.addViewer({ position: ORIGIN, viewDistance: 20 });
  const walker = createWalker(world, { position: at(0, 5, 0) });
  const unsubscribe = world.on('swap', () => {});
  await world.dispose();
  const calls = [
    () => world.edit(dig(ORIGIN, 1)),
    () => world.editAlongRay(ray, tool),
    () => world.raycast(ray),
    () => world.densityAt(ORIGIN),
    () => world.materialAt(ORIGIN),
    () => world.addViewer({ position: ORIGIN }),
    () => world.chunks(),
    () => world.idle(),
    () => world.on('swap', () => {}),
    () => viewer.moveTo(ORIGIN),
    () => createWalker(world, { position: ORIGIN }),
    () => walker.step(0.1, { velocity: ORIGIN }),
  ];
  for (const call of calls) await expectRefusal(call, 'disposed', 'disposed');
  unsubscribe();
  viewer.remove();
});
