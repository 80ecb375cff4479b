import { Box3, Frustum, MeshBasicMaterial, PerspectiveCamera } from 'three';
import { expect, onTestFinished, test, vi } from 'vitest';
import { compareCells } from '../../src/adapters/three/chunks/chunk-order.js';
import { allSeeingCamera } from './fake-gpu.js';
import { FakeWorld, fakeChunk, seededRandom } from './fake-world.js';
import { createStage, sortedIds } from './stage.js';

/** Odd and even numbers of triangles alternate, because uploads are aligned to two indices. */
const chunkAt = (x, z, lod = 0) =>
  fakeChunk({ vertices: 20 + ((x + z) & 1), lod, origin: { x: x * (16 << lod), y: 0, z: z * (16 << lod) } });

/** A square of 20 by 20 chunks in no order, as workers deliver them. */
function plain(random, middle = 0, lod = 0) {
  return Array.from({ length: 400 }, (_, i) => chunkAt(middle + (i % 20) - 10, Math.floor(i / 20) - 10, lod))
    .map((chunk) => ({ chunk, rank: random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ chunk }) => chunk);
}

function cornersOf({ origin, positions, indices }) {
  return [...indices].flatMap((at) => [origin.x, origin.y, origin.z].map((part, i) => part + positions[3 * at + i]));
}

const isIntact = (draw, chunk) =>
  Array.from({ length: draw.cornerCount }, (_, corner) => draw.world(corner)).join() === cornersOf(chunk).join();

test('while the camera turns and digs, few draws hold every chunk in view and at most a quarter more', () => {
  const random = seededRandom(1);
  const { world, gpu, camera, frame, settle } = createStage({ camera: new PerspectiveCamera(60, 1.8, 0.1, 1000) });
  camera.position.set(5, 20, 3);
  world.swap(plain(random));
  settle();
  for (let step = 0; step < 30; step++) {
    camera.rotation.y += 0.4;
    const dug = [...world.chunks()].filter(() => random() < 0.01);
    const redone = dug.map(({ origin }) => chunkAt(origin.x / 16, origin.z / 16));
    world.swap(redone, dug, 'edit');
    const draws = frame();
    const frustum = new Frustum().setFromProjectionMatrix(
      camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse),
    );
    const inView = [...world.chunks()].filter(({ positions, origin }) =>
      frustum.intersectsBox(new Box3().setFromArray(positions).translate(origin)),
    );
    expect(inView.length).toBeGreaterThan(80);
    expect(gpu.drawCalls).toBeLessThan(inView.length / 5);
    expect(sortedIds(draws)).toEqual(expect.arrayContaining(sortedIds(inView)));
    expect(draws.every((draw) => isIntact(draw, world.shown.get(draw.id)))).toBe(true);
    const needed = inView.reduce((sum, { indices }) => sum + indices.length, 0);
    expect(draws.reduce((sum, { cornerCount }) => sum + cornerCount, 0)).toBeLessThanOrEqual(1.25 * needed);
  }
});

test('a fade of chunks that lie all over takes three draws, and its shadows one', () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const { world, view, gpu, camera, frame, settle } = createStage({ fadeTime: 1 });
  view.castShadow = true;
  const before = plain(seededRandom(2));
  world.swap(before);
  settle();
  const leaving = before.slice(0, 100);
  const entering = leaving.map(({ origin }) => chunkAt(origin.x / 16, origin.z / 16));
  world.swap(entering, leaving);
  for (const casters of [before, [...world.chunks()]]) {
    now += 400;
    expect(sortedIds(frame())).toEqual(sortedIds([...before, ...entering]));
    expect(gpu.drawCalls).toBe(3);
    expect(sortedIds(gpu.render(view, camera, { shadowPass: true }))).toEqual(sortedIds(casters));
    expect(gpu.drawCalls).toBe(1);
  }
});

test('a steady view uploads no list of draws, and keeps the shaders of fades built with few draws', () => {
  const { world, gpu, frame, settle } = createStage({ fadeTime: 1e-9 });
  world.swap(plain(seededRandom(2)));
  settle();
  const uploads = gpu.textureUploads;
  const draws = Array.from({ length: 60 }, () => frame() && gpu.drawCalls);
  expect([gpu.textureUploads, draws.filter((count) => count > 1)]).toEqual([uploads, [3, 3]]);
});

test.each([0, 5, 9, 10, 11])('at LOD %i, chunks on both sides of a change of origin are drawn in place', (lod) => {
  const { world, gpu, settle } = createStage();
  world.swap(plain(seededRandom(3), 1024 >> lod, lod));
  const draws = settle();
  expect(draws.filter((draw) => isIntact(draw, world.shown.get(draw.id)))).toHaveLength(400);
  if (lod < 9) expect(gpu.drawCalls).toBe(2);
});

test.each([
  [1, 2 ** -8],
  [0.3, 2 ** -10],
])('far out, at voxel size %f, a vertex keeps its finest bit across a change of origin', (voxelSize, step) => {
  const border = 183.5 * 32_768 * 2 ** Math.ceil(Math.log2(voxelSize));
  const { world, settle } = createStage({
    world: new FakeWorld(voxelSize),
    camera: allSeeingCamera({ x: border, y: 0, z: 0 }),
  });
  const shared = border + 3 * step;
  const from = (x, lod) =>
    fakeChunk({ lod, origin: { x, y: 0, z: 0 }, positions: [shared - x, 0, 0, 0, 1, 0, 0, 0, 1] });
  world.swap([from(border - 4 - step, 0), from(border, 0), from(border - 2048, 8)]);
  expect(settle().map((draw) => draw.world(0)[0])).toEqual([shared, shared, shared]);
});

test('transparent chunks are drawn one by one, from far to near', () => {
  const material = new MeshBasicMaterial({ transparent: true });
  const { world, gpu, settle } = createStage({ material });
  world.swap(plain(seededRandom(4)));
  const rows = settle().map(({ id }) => world.shown.get(id).origin.z);
  expect([gpu.drawCalls, rows]).toEqual([400, [...rows].sort((a, b) => a - b)]);
});

test('a swap of every LOD is reordered over several frames', () => {
  const { world, gpu, frame, settle } = createStage();
  const random = seededRandom(5);
  const large = (lod) => plain(random, 0, lod).map(({ origin }) => fakeChunk({ lod, origin, vertices: 400 }));
  world.swap([0, 1, 2, 3, 4, 5].flatMap(large));
  settle();
  const pageBytes = 4 * 400 * 3 * 398;
  for (let i = 0; i < 2; i++) {
    expect(frame()).toHaveLength(2400);
    expect(gpu.updatedBytes).toBeGreaterThan(pageBytes);
    expect(gpu.updatedBytes).toBeLessThanOrEqual(2 * pageBytes);
  }
});

test('in the order of cells, each comes after its neighbours on the side of the eye', () => {
  const eye = { x: 1.5, y: -0.5, z: -2.5 };
  const cells = Array.from({ length: 1000 }, (_, i) => ({
    x: (i % 10) - 5,
    y: (Math.floor(i / 10) % 10) - 5,
    z: Math.floor(i / 100) - 5,
  })).sort((a, b) => compareCells(a, b, eye));
  const seen = new Set();
  for (const cell of cells) {
    seen.add(JSON.stringify(cell));
    for (const axis of ['x', 'y', 'z']) {
      const nearer = { ...cell, [axis]: cell[axis] + Math.sign(Math.floor(eye[axis]) - cell[axis]) };
      expect(seen.has(JSON.stringify(nearer))).toBe(true);
    }
  }
});
