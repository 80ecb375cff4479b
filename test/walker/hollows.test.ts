import { createWalker, field } from 'karst';
import { expect, test } from 'vitest';
import { airborne, at, distance, highest, openWorld, play, radians, STILL } from './scenes.js';

const ROCK = field.sub(field.y, 50);
const sphere = (radius, center = at(0, 0, 0)) => ({ type: 'sphere', center, radius });
const towards = (degrees, speed) => ({
  velocity: at(speed * Math.cos(radians(degrees)), 0, speed * Math.sin(radians(degrees))),
});

async function dug(density, shapes, voxelSize = 1) {
  const world = await openWorld({ terrain: { density }, voxelSize });
  await world.edit(shapes.map((shape) => ({ type: 'dig', shape })));
  return world;
}

function landed(world) {
  const walker = createWalker(world, { position: at(0, -1, 0) });
  walker.step(1.5, STILL);
  return walker;
}

const offGrid = at(0.3, 0.2, 0.1);
const chambers = [0, 1, 2, 3].map((i) => sphere(3 + i / 2, at(2 * Math.sin(2 * i), i / 3, 2 * Math.cos(2 * i))));
const bowl = field.sub(
  field.add(field.y, 4),
  field.mul(field.add(field.mul(field.x, field.x), field.mul(field.z, field.z)), 0.15),
);

test.each([
  ['a crater of radius 6', 24, 60, 5, () => dug(field.y, [sphere(6)])],
  ['a cave of radius 6', 7, 60, 5, () => dug(ROCK, [sphere(6, offGrid)])],
  ['a crater of radius 2', 7, 144, 2, () => dug(field.y, [sphere(2)])],
  ['a crater of radius 12', 7, 30, 8, () => dug(field.y, [sphere(12, offGrid)])],
  ['a crater in small voxels', 7, 60, 5, () => dug(field.y, [sphere(3)], 0.25)],
  ['overlapping chambers', 7, 60, 5, () => dug(ROCK, chambers)],
  ['a parabolic bowl', 7, 20, 5, () => dug(bowl, [])],
])('pushed against the wall of %s, it comes to rest, and jumps', async (_, headings, rate, speed, open) => {
  const world = await open();
  for (let i = 0; i < headings; i++) {
    const [walker, input] = [landed(world), towards((360 * i) / headings, speed)];
    let rest = walker.position;
    for (let fifths = 0; ; fifths++) {
      expect(fifths, 'fifths of a second until it rests').toBeLessThan(20);
      const frames = play(walker, 0.2, input, rate);
      expect(airborne(frames)).toBe(0);
      if (frames.every((frame) => distance(frame, rest) < 1e-4)) break;
      rest = walker.position;
    }
    expect(Math.hypot(rest.x, rest.z)).toBeGreaterThan(0.5);

    walker.step(1 / rate, { ...input, jump: true });
    expect(highest(play(walker, 0.4, input, rate)) - rest.y).toBeGreaterThan(1);
    play(walker, 0.6, input, rate);
    expect(walker.grounded).toBe(true);
  }
});

test.each([11, 45, 63])(
  'pushed at an angle into the side of a tunnel that runs at %i°, it slides along',
  async (run) => {
    const { velocity: along } = towards(run, 1);
    const [from, to] = [-9, 30].map((metres) => at(metres * along.x, 0.3, metres * along.z));
    const walker = landed(await dug(ROCK, [{ type: 'capsule', from, to, radius: 4 }]));
    expect(airborne(play(walker, 4, towards(run + 30, 5)))).toBe(0);
    const { x, z } = walker.position;
    expect(x * along.x + z * along.z).toBeGreaterThan(0.9 * 4 * 5 * Math.cos(radians(30)));
  },
);

test('after a long slide along the wall, it keeps its footing where it stops', async () => {
  const frames = play(landed(await dug(ROCK, [sphere(6, offGrid)])), 12, towards(105, 2));
  expect(airborne(frames)).toBe(0);
  expect(distance(frames.at(-1), frames.at(-30))).toBeLessThan(1e-4);
});

test('resting against a wall, it drops when the floor is dug away', async () => {
  const world = await dug(ROCK, [sphere(6, offGrid)]);
  const [walker, input] = [landed(world), towards(15, 5)];
  play(walker, 2, input);
  const rest = walker.position;
  await world.edit({ type: 'dig', shape: sphere(3, rest) });
  play(walker, 0.3, input);
  expect(walker.position.y).toBeLessThan(rest.y - 0.5);
});
