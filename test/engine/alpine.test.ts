import { terrains } from 'karst';
import { expect, test } from 'vitest';
import { at, DOWN, groundAt, openWorld } from '../support/worlds.js';

test.each([0, 1, 2])('seed %d has mountains, meadows, cliffs, overhangs and caves', async (seed) => {
  const world = await openWorld(0, { terrain: terrains.alpine(), seed });
  const found = { rock: 0, grass: 0, snow: 0, soil: 0, ore: 0, cliff: 0, overhang: 0, cave: 0 };
  const heights = [];
  for (let i = 0; i < 2500; i++) {
    const [x, z] = [(i % 50) * 163 - 4000, Math.floor(i / 50) * 163 - 4000];
    const { point, normal, material } = world.raycast(
      { origin: at(x, 1500, z), direction: DOWN },
      { maxDistance: 2000 },
    );
    heights.push(point.y);
    found[world.materials[material].name]++;
    if (normal.y < 0.4) found.cliff++;
    for (let depth = 2; depth < 80; depth += 3) {
      const under = at(x, point.y - depth, z);
      if (world.densityAt(under) < 0) {
        found[world.materials[world.materialAt(under)].name]++;
        continue;
      }
      // Under an overhang, the open sky is a few steps away.
      const isOpen = ([dx, dz]) => groundAt(world, x + dx, z + dz).y < under.y;
      found[
        [
          [4, 0],
          [-4, 0],
          [0, 4],
          [0, -4],
        ].some(isOpen)
          ? 'overhang'
          : 'cave'
      ]++;
      break;
    }
  }
  expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(650);
  for (const [feature, count] of Object.entries(found)) expect(count, feature).toBeGreaterThanOrEqual(3);
});
