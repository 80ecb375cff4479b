import { createWalker, field, terrains } from 'karst';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../support/meshes.js';
import { airborne, at, distance, east, inAir, openWorld, play, STILL, scene, settled, sheet, slope } from './scenes.js';

const sphere = (center, radius) => ({ type: 'sphere', center, radius });

function groundAt(world, x, z) {
  return world.raycast({ origin: at(x, 3000, z), direction: at(0, -1, 0) }, { maxDistance: 6000 }).point;
}

describe.each([0.1, 1, 4])('at voxel size %s', (voxelSize) => {
  test('a wall of one voxel stops 100 m/s, on foot and in flight, in frames or in one long step', async () => {
    const { walker } = await scene(field.min(field.y, sheet(field.x, 20, voxelSize)), { voxelSize });
    for (const fly of [false, true]) {
      for (const rate of [60, 4]) {
        walker.moveTo(at(0, 0.1, 0));
        play(walker, 0.25, { velocity: at(100, 0, 1), fly }, rate);
        expect(walker.position.x).toBeLessThan(20 - voxelSize / 2 - 0.39);
        expect(walker.position.x).toBeGreaterThan(19.5 - 1.5 * voxelSize);
      }
    }
  });

  test('a floor of one voxel ends a long fall', async () => {
    const { walker } = await scene(sheet(field.y, 0, voxelSize), { voxelSize, position: at(0, 300, 0) });
    walker.step(8, STILL);
    expect(walker.grounded).toBe(true);
    expect(Math.abs(walker.position.y - voxelSize / 2)).toBeLessThan(0.02 * voxelSize);
  });

  test('built over, it comes out on top', async () => {
    const { world, walker } = await settled(field.y, { voxelSize });
    const radius = Math.max(2, 3 * voxelSize);
    await world.edit({ type: 'build', shape: sphere(walker.position, radius) });
    play(walker, 0.3, STILL);
    expect(walker.grounded).toBe(true);
    expect(Math.abs(walker.position.y - radius)).toBeLessThan(0.2 * voxelSize);
    expect(distance(walker.position, at(0, radius, 0))).toBeLessThan(0.5);
  });

  test('teleported 700 m into rock, it is on the surface after one step', async () => {
    const { walker } = await settled(field.y, { voxelSize });
    walker.moveTo(at(5, -700, 5));
    walker.step(1 / 60, STILL);
    expect(distance(walker.position, at(5, 0, 5))).toBeLessThan(0.25);
  });
});

test('a build beside it pushes it aside', async () => {
  const { world, walker } = await settled(field.y, { voxelSize: 0.25 });
  await world.edit({ type: 'build', shape: { type: 'box', center: at(2.2, 0, 0), size: at(4, 10, 10) } });
  play(walker, 0.2, STILL);
  expect(distance(walker.position, at(-0.2, 0, 0))).toBeLessThan(0.1);
});

test('built over in a deep cave, it stays in the cave', async () => {
  const { world, walker } = await settled(field.min(field.y, sheet(field.y, 54, 100)));
  await world.edit({ type: 'build', shape: sphere(at(0, 2, 0), 5) });
  play(walker, 1, STILL);
  expect(inAir(world, walker.position)).toBe(true);
  expect(walker.position.y).toBeLessThan(1);
});

test('it leaves a crack that is too low for it', async () => {
  const { walker } = await settled(field.min(field.y, sheet(field.y, 6.2, 10)), { voxelSize: 0.5 });
  expect(walker.position.y).toBeCloseTo(11.2, 1);
});

test('with rock all the way up it leaves downwards, and with rock everywhere it waits for a dig', async () => {
  const roofed = await scene(field.sub(-100, field.y));
  roofed.walker.step(0, STILL);
  expect(roofed.walker.position.y).toBeCloseTo(-102, 0);

  const { world, walker } = await settled(-1);
  expect(walker.position).toEqual(at(0, 0.1, 0));
  await world.edit({ type: 'dig', shape: sphere(at(0, 0, 0), 4) });
  walker.step(1, STILL);
  expect(walker.position.y).toBeCloseTo(-4, 0);
});

test('it drops into a hole dug under it', async () => {
  const { world, walker } = await settled(field.y);
  await world.edit({ type: 'dig', shape: sphere(walker.position, 5) });
  expect(airborne(play(walker, 1, STILL))).toBeGreaterThan(30);
  expect(walker.position.y).toBeCloseTo(-5, 0);
});

test('it walks at once after a 10 km teleport, with nothing streamed', async () => {
  const world = await openWorld({ terrain: terrains.alpine() });
  const walker = createWalker(world, { position: groundAt(world, 0, 0) });
  walker.step(1, STILL);
  const arrival = groundAt(world, 10_000, 0);
  walker.moveTo(arrival);
  for (const velocity of [at(4, 0, 0), at(0, 0, 4), at(-4, 0, 0)]) {
    for (const frame of play(walker, 1, { velocity })) expect(inAir(world, frame)).toBe(true);
  }
  expect(distance(walker.position, arrival)).toBeGreaterThan(1);
  walker.step(10, STILL);
  expect(walker.grounded).toBe(true);
});

test('6,000 km out, it walks as it does at the origin', async () => {
  const { walker } = await scene(field.min(field.y, slope(30)));
  const [near, far] = [0, 6e6].map((z) => {
    walker.moveTo(at(-3, 1, z));
    const frames = [...play(walker, 2, { velocity: at(4, 0, 0.01) }), ...play(walker, 1, STILL)];
    expect(frames.at(-1)).toEqual(frames.at(-60));
    return frames.map((frame) => ({ ...frame, z: frame.z - z }));
  });
  expect(near.at(-1).y).toBeGreaterThan(2.8);
  for (const [i, frame] of far.entries()) expect(distance(frame, near[i])).toBeLessThan(1e-4);
});

test.each([
  [1, 1, 0],
  [2, 1, 6e6],
  [3, 0.25, 500],
  [4, 2, -3000],
])('a random walk with digs underfoot stays in the air (seed %i, voxels of %s m, x %i)', async (seed, voxelSize, x) => {
  const world = await openWorld({ terrain: terrains.alpine(), seed, voxelSize });
  const random = seededRandom(seed);
  const walker = createWalker(world, { position: groundAt(world, x, 0) });
  walker.step(0, STILL);
  let covered = 0;
  for (let leg = 0; leg < 40; leg++) {
    if (leg % 4 === 3) await world.edit({ type: 'dig', shape: sphere(walker.position, 1 + 3 * random()) });
    walker.step(0, STILL);
    const speed = leg % 10 === 9 ? 100 : 10 * random();
    const heading = 2 * Math.PI * random();
    const input = { velocity: at(speed * Math.cos(heading), 0, speed * Math.sin(heading)), jump: random() < 0.3 };
    for (let frame = 0; frame < 20; frame++) {
      const before = walker.position;
      walker.step(0.05 * random(), input);
      const after = walker.position;
      covered += distance(before, after);
      expect(inAir(world, after), `leg ${leg}`).toBe(true);
      // The next step would hide an overlap by freeing the walker; a step of no time shows whether it has to.
      walker.step(0, STILL);
      expect(distance(walker.position, after), `leg ${leg}`).toBeLessThan(1e-3);
    }
  }
  expect(covered).toBeGreaterThan(50);
  walker.step(10, STILL);
  expect(walker.grounded).toBe(true);
});

test('one step of eight seconds goes the whole way', async () => {
  const { walker } = await settled(field.min(field.y, sheet(field.x, 900, 1)));
  walker.step(8, east(100));
  expect(walker.position.x).toBeCloseTo(800, 6);
  walker.step(3, east(100));
  expect(walker.position.x).toBeGreaterThan(898);
  expect(walker.position.x).toBeLessThan(899.11);
});

test('huge speeds and times end, short of the wall', async () => {
  const { walker } = await settled(field.min(field.y, sheet(field.x, 20, 1)));
  walker.step(1e300, STILL);
  walker.step(1e300, east(1e300));
  expect(walker.position.x).toBeGreaterThan(18);
  expect(walker.position.x).toBeLessThan(19.2);
  walker.step(1e300, { velocity: at(-1e308, 1e308, 0), fly: true });
  expect(walker.position.y).toBeGreaterThan(1000);
  expect(walker.position.y).toBeLessThan(1e6);
});

test('the limit of the world is a wall', async () => {
  const { walker } = await settled(field.y, { position: at(15_999_990, 1, 0) });
  walker.step(1, { velocity: at(50, 0, 3) });
  expect(distance(walker.position, at(16e6, 0, 3))).toBeLessThan(0.02);
  expect(() => walker.moveTo(walker.position)).not.toThrow();
});
