import { expect, test } from 'vitest';
import { Planner } from '../../src/terrain/lod/planner.js';
import { ringsFor } from '../../src/terrain/lod/rings.js';
import { layoutsFor, slotsOf } from '../support/layouts.js';
import { at } from '../support/worlds.js';

const viewersAt = (x) => [ringsFor({ position: at(x, 0, 0), viewDistance: 200, detailDistance: 16 })];
const listed = (slots) => slots.map((slot) => JSON.stringify(slot)).sort();

function planAll(planner) {
  while (planner.advance() || planner.isPlanning) planner.plan();
}

/** Each slot stands for its own mesh. */
function finishStep(planner) {
  for (const job of planner.take(false, Infinity)) planner.finish(job, job.slot);
  return planner.advance();
}

test("while a still viewer's ground sharpens, each step's jobs are ready as the last step ends", () => {
  const planner = new Planner();
  const viewers = viewersAt(0);
  planner.setViewers(viewers, true);
  const layouts = layoutsFor(viewers);
  expect(layouts).toHaveLength(3);
  for (const layout of layouts) {
    planAll(planner);
    finishStep(planner);
    expect(listed(planner.shown.values())).toEqual(listed(slotsOf(layout)));
    planner.advance();
    expect(planner.queued(false) > 0).toBe(layout !== layouts.at(-1));
  }
  expect(planner.idle).toBe(true);
});

test.each([false, true])('a viewer that moves (abruptly: %s) gets no step that was planned ahead', (abrupt) => {
  const planner = new Planner();
  planner.setViewers(viewersAt(0), true);
  planAll(planner);
  const viewers = viewersAt(10_000);
  planner.setViewers(viewers, abrupt);
  if (!abrupt) finishStep(planner);
  while (!planner.idle) {
    planAll(planner);
    expect(finishStep(planner).added.every(({ x }) => x > 20)).toBe(true);
  }
  expect(listed(planner.shown.values())).toEqual(listed(slotsOf(layoutsFor(viewers).at(-1))));
});
