import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planLayout, slotIn } from '../../src/terrain/lod/layout.js';
import { ringsFor } from '../../src/terrain/lod/rings.js';
import { layoutsFor, slotsOf, withoutPause } from '../support/layouts.js';
import { at } from '../support/worlds.js';

const coordinate = fc.integer({ min: -300, max: 300 });
const views = fc.array(
  fc.record({
    position: fc.record({ x: coordinate, y: coordinate, z: coordinate }),
    viewDistance: fc.integer({ min: 1, max: 400 }),
    detailDistance: fc.integer({ min: 0, max: 40 }),
  }),
  { minLength: 1, maxLength: 4 },
);

const layoutsOf = (viewers) => layoutsFor(viewers.map((view) => ringsFor(view)));

const slotsAt = (layout, { x, y, z }) =>
  layout.map((_, lod) => slotIn(layout, lod, x >> (4 + lod), y >> (4 + lod), z >> (4 + lod))).filter(Boolean);

test('any viewers get the detail that they asked for, and neighbours differ by one LOD at most', () => {
  fc.assert(
    fc.property(views, (viewers) => {
      const layouts = layoutsOf(viewers);
      const faults = [];
      for (const layout of layouts) {
        for (const slot of slotsOf(layout)) {
          const side = 16 << slot.lod;
          for (let i = 0; i < 27; i++) {
            const step = [(i % 3) - 1, (Math.floor(i / 3) % 3) - 1, Math.floor(i / 9) - 1];
            const beside = at(
              ...[slot.x, slot.y, slot.z].map((index, axis) => index * side + [-1, 0, side][step[axis] + 1]),
            );
            const [neighbour, overlapping] = slotsAt(layout, beside);
            if (overlapping || Math.abs(neighbour?.lod - slot.lod) > 1) faults.push(slot);
          }
        }
      }
      for (const { position, viewDistance, detailDistance } of viewers) {
        for (let i = 0; i <= 300; i++) {
          const [distance, rise, angle] = [(viewDistance * i) / 300, Math.sin(i * 1.7), i * 2.4];
          const flat = distance * Math.sqrt(1 - rise * rise);
          const offset = [flat * Math.cos(angle), distance * rise, flat * Math.sin(angle)].map(Math.trunc);
          const [slot] = slotsAt(
            layouts.at(-1),
            at(position.x + offset[0], position.y + offset[1], position.z + offset[2]),
          );
          if (!slot || (slot.lod > 0 && distance <= detailDistance * 2 ** (slot.lod - 1)))
            faults.push({ distance, slot });
        }
      }
      expect(faults.slice(0, 3)).toEqual([]);
    }),
    { seed: 5, numRuns: 25 },
  );
});

test('two fine cubes never touch along an edge alone', () => {
  const tiny = (x, y) => [
    { center: at(32 * x + 16, 32 * y + 16, 16), radius: 1 },
    { center: at(0, 0, 0), radius: 200 },
  ];
  const viewers = [tiny(0, 0), tiny(1, 1)];
  const [fine] = withoutPause(planLayout(viewers, withoutPause(planLayout(viewers, [])).layout)).layout;
  expect(fine.all.map(({ x, y, z }) => [x, y, z])).toEqual([
    [0, 0, 0],
    [1, 1, 0],
    [1, 0, 0],
  ]);
});

test('a plan that reuses the LODs whose rings stayed is the plan made afresh', () => {
  const listed = ({ layout }) => JSON.stringify(slotsOf(layout));
  const viewAt = (step) => ({
    position: at(7 * step, 40 * Math.sin(step / 5), -4 * step),
    viewDistance: 500,
    detailDistance: 20,
  });
  let [rings, shown, reused] = [ringsFor(viewAt(0)), layoutsOf([viewAt(0)]).at(-1), 0];
  for (let step = 1; step < 60; step++) {
    // The leap leaves LODs to be sharpened later.
    rings = ringsFor(viewAt(step < 30 ? step : step + 25), rings);
    const plan = withoutPause(planLayout([rings], shown));
    const afresh = withoutPause(planLayout([structuredClone(rings)], shown));
    expect([listed(plan), plan.deferred]).toEqual([listed(afresh), afresh.deferred]);
    reused += plan.layout.filter((families) => shown.includes(families)).length;
    shown = plan.layout;
  }
  expect(reused).toBeGreaterThan(60);
});
