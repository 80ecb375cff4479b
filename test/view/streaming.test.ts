import { expect, test } from 'vitest';
import { MAX_UPDATE_RANGES } from '../../src/adapters/three/chunks/geometry-page.js';
import { fakeChunk, seededRandom } from './fake-world.js';
import { createStage, sortedIds } from './stage.js';

const many = (count, options = {}) => Array.from({ length: count }, () => fakeChunk(options));

function isDrawnIntact(draw, chunk) {
  const last = chunk.indices.length - 1;
  const expected = ['x', 'y', 'z'].map((axis, i) => chunk.origin[axis] + chunk.positions[chunk.indices[last] * 3 + i]);
  return (
    draw.lastId === chunk.id &&
    draw.cornerCount === chunk.indices.length &&
    draw.world(last).every((part, axis) => part === expected[axis])
  );
}

test('50,000 chunks stream through: memory levels off and nothing stale is drawn', () => {
  const { world, gpu, view, camera, settle } = createStage();
  const random = seededRandom(1);
  const live = [];
  const resident = [];
  for (let streamed = 0; streamed < 50_000; streamed += 125) {
    camera.position.x += 40;
    // Chunks die in no order, which leaves the most gaps.
    const removed = [];
    while (live.length > 1375) removed.push(...live.splice(Math.floor(random() * live.length), 1));
    const added = Array.from({ length: 125 }, () =>
      fakeChunk({
        vertices: 3 + Math.floor(random() ** 2 * 1200),
        lod: Math.floor(random() * 4),
        origin: { x: camera.position.x + 16 * Math.floor(random() * 50), y: 0, z: 16 * Math.floor(random() * 50) },
      }),
    );
    live.push(...added);
    world.swap(added, removed);

    const draws = settle();
    expect(sortedIds(draws).join()).toBe(sortedIds(live).join());
    expect(sortedIds(draws.filter((draw) => !isDrawnIntact(draw, world.shown.get(draw.id))))).toEqual([]);
    resident.push(gpu.residentBytes);
  }

  const [early, late] = [resident.slice(50, 150), resident.slice(300)].map((bytes) => Math.max(...bytes));
  expect(late).toBeLessThan(early * 1.15);
  const needed = live.reduce((sum, c) => sum + c.positions.byteLength + c.shading.byteLength + c.indices.byteLength, 0);
  expect(late).toBeLessThan(needed * 2.5);
  // The fake GPU never uploads the normals, so nothing clears their ranges. A page merges them at its limit.
  for (const page of view.children)
    expect(page.geometry.attributes.normal.updateRanges.length).toBeLessThanOrEqual(MAX_UPDATE_RANGES);

  world.swap([], live);
  expect(settle()).toEqual([]);
  expect(gpu.residentBytes).toBe(0);
});

test.each([1, 2, 3])('every frame shows the world as it was after some swap, in order (seed %i)', (seed) => {
  const { world, frame, settle } = createStage();
  const random = seededRandom(seed);
  const states = [''];
  let reached = 0;
  let framesBehind = 0;
  for (let step = 0; step < 150; step++) {
    // The long bursts are those of a hidden tab.
    const swaps = step % 50 === 20 ? 60 : Math.floor(random() * 2);
    for (let i = 0; i < swaps; i++) {
      const removed = [...world.chunks()].filter(() => random() < 0.3);
      // An edit that replaces nothing of the last swap may overtake it.
      const newest = [...world.chunks()].at(-1);
      const cause = random() < 0.3 && removed.includes(newest) ? 'edit' : 'view';
      world.swap(many(1 + Math.floor(random() ** 3 * 200)), removed, cause);
      states.push(sortedIds(world.chunks()).join());
    }
    reached = states.indexOf(sortedIds(frame()).join(), reached);
    expect(reached).not.toBe(-1);
    if (reached < states.length - 1) framesBehind++;
  }
  expect(framesBehind).toBeGreaterThan(10);
  expect(sortedIds(settle()).join()).toBe(states.at(-1));
});

test('a large swap is uploaded over several frames and revealed in one', () => {
  const { world, view, gpu, frame, settle } = createStage();
  const before = many(10);
  world.swap(before);
  settle();

  const after = many(1000);
  world.swap(after, before);
  const resident = [gpu.residentBytes];
  for (let draws = frame(); view.pending; draws = frame()) {
    expect(sortedIds(draws)).toEqual(sortedIds(before));
    resident.push(gpu.residentBytes);
  }
  expect(resident.length).toBeGreaterThan(10);
  expect(resident.length).toBeLessThan(30);
  expect(new Set(resident).size).toBeGreaterThan(4);
  expect(sortedIds(frame())).toEqual(sortedIds(after));
});

test('an edit shows in the next frame, even behind a large swap', () => {
  const { world, frame } = createStage();
  const streamed = many(600);
  world.swap(streamed);
  expect(frame()).toEqual([]);
  world.swap(many(8), streamed.slice(0, 8), 'edit');
  expect(sortedIds(frame())).toEqual(sortedIds(world.chunks()));
});

test('an edit overtakes a large swap that brought none of its chunks', () => {
  const { world, frame, settle } = createStage();
  const [kept, replaced, dug, redone] = [many(5), many(5), many(2), many(2)];
  world.swap([...kept, ...replaced, ...dug]);
  settle();
  world.swap(many(600), replaced);
  frame();
  world.swap(redone, dug, 'edit');
  expect(sortedIds(frame())).toEqual(sortedIds([...kept, ...replaced, ...redone]));
  expect(sortedIds(settle())).toEqual(sortedIds(world.chunks()));
});

test('an edit uploads its own chunks, not whole buffers', () => {
  const { world, gpu, frame, settle } = createStage();
  const chunks = many(50);
  world.swap(chunks);
  settle();
  frame();
  world.swap(many(1), [chunks[0]], 'edit');
  frame();
  world.swap(many(1), [chunks[1]], 'edit');
  frame();
  const { positions, shading, indices } = chunks[0];
  expect(gpu.updatedBytes).toBe(positions.byteLength + shading.byteLength + indices.byteLength);
});

test('a chunk with more vertices than 16 bits can index is drawn whole', () => {
  const { world, settle } = createStage();
  world.swap([fakeChunk(), fakeChunk({ vertices: 130_000 }), fakeChunk()]);
  expect(settle().map((draw) => isDrawnIntact(draw, world.shown.get(draw.id)))).toEqual([true, true, true]);
});
