// How instances differ from each other, and whether a tree looks the same at each of its levels.
import { scatterLayers } from 'karst/three';
import { Box3, Vector3 } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { at } from '../support/worlds.js';
import { FLAT, layer, openScatter, openWorld, ROLLING, settle } from './support.js';

const EYE = at(0, 2, 0);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

test('width stretches each horizontal axis by itself, and changes nothing else', async () => {
  const world = await openWorld({ density: ROLLING });
  const rules = { density: 0.2, scale: [1, 3], lean: 20, align: 0.5 };
  const [round, stretched] = [
    await settle(openScatter(world, [layer(30, rules)]), EYE),
    await settle(openScatter(world, [layer(30, { ...rules, width: [0.5, 2] })]), EYE),
  ].map((instances) => instances.sort((a, b) => a.foot.x - b.foot.x || a.foot.z - b.foot.z));
  expect(stretched.map(({ foot, size }) => [foot, size])).toEqual(round.map(({ foot, size }) => [foot, size]));
  const [wide, deep] = [0, 8].map((column) =>
    stretched.map(({ axes }, i) => {
      const [before, after] = [round[i].axes, axes].map((each) => new Vector3().fromArray(each, column));
      expect(after.angleTo(before)).toBeLessThan(1e-3);
      return after.length() / before.length();
    }),
  );
  for (const factors of [wide, deep]) {
    expect(Math.min(...factors)).toBeCloseTo(0.5, 1);
    expect(Math.max(...factors)).toBeCloseTo(2, 1);
  }
  // Two independent, uniform numbers differ by a third of their range on average.
  expect(mean(wide.map((factor, i) => Math.abs(factor - deep[i])))).toBeCloseTo(0.5, 1);
});

test.each([
  [0, 0.9, 1.1],
  [10, 0.2, 0.65],
])('with a patchSize of %i, neighbours differ %f to %f times as much as others', async (patchSize, least, most) => {
  const world = await openWorld({ density: FLAT });
  const rules = { density: 0.3, scale: [1, 2], colors: [0x000000, 0xffffff], patchSize };
  const instances = await settle(openScatter(world, [layer(40, rules)]), EYE);
  for (const shareOf of [({ size }) => size - 1, ({ tint }) => tint[0]]) {
    const [near, far] = [[], []];
    for (const [i, one] of instances.entries()) {
      for (const other of instances.slice(0, i)) {
        const apart = one.foot.distanceTo(other.foot);
        if (apart < 2 || apart > 40) (apart < 2 ? near : far).push(Math.abs(shareOf(one) - shareOf(other)));
      }
    }
    expect(mean(near) / mean(far)).toBeGreaterThan(least);
    expect(mean(near) / mean(far)).toBeLessThan(most);
    expect(instances.map(shareOf).every((share) => share > -1e-6 && share < 1 + 1e-6)).toBe(true);
  }
});

test.each(['conifers', 'pines', 'birches', 'broadleaves', 'snags'])('%s keep their size at every level', (kind) => {
  const { levels, dispose } = scatterLayers[kind]();
  onTestFinished(dispose);
  const [near, ...others] = levels.map(({ geometry }) =>
    new Box3().setFromBufferAttribute(geometry.attributes.position),
  );
  for (const { max } of others) expect(Math.abs(Math.log(max.y / near.max.y))).toBeLessThan(0.12);
  const widthOf = ({ min, max }) => max.x - min.x;
  expect(Math.abs(Math.log(widthOf(others[0]) / widthOf(near)))).toBeLessThan(0.25);
});
