import type { Pausing } from '../../src/base/threads/steps.js';
import { eachSlotOnlyIn, type Layout, type LayoutPlan, planLayout } from '../../src/terrain/lod/layout.js';
import type { Rings } from '../../src/terrain/lod/rings.js';
import type { Slot } from '../../src/terrain/lod/slots.js';

export function withoutPause<Result>(work: Pausing<Result>): Result {
  let step = work.next();
  while (!step.done) step = work.next();
  return step.value;
}

export function slotsOf(layout: Layout): Slot[] {
  const slots: Slot[] = [];
  withoutPause(eachSlotOnlyIn(layout, [], (slot) => slots.push(slot)));
  return slots;
}

/** The layouts on the way from nothing to what the viewers want. */
export function layoutsFor(viewers: readonly Rings[]): Layout[] {
  const layouts: Layout[] = [];
  let plan: LayoutPlan;
  do {
    plan = withoutPause(planLayout(viewers, layouts.at(-1) ?? []));
    layouts.push(plan.layout);
  } while (plan.deferred > 0);
  return layouts;
}
