// Long jobs are generators, so that the same code runs straight through in a worker and in slices beside a game.
import { throwIfAborted } from '../signal.js';
import { nextTask } from './platform.js';

/** A job that yields its progress, from 0 to 1, wherever it may be paused. */
export type Steps<Result> = Generator<number, Result, void>;

/** A job that may be paused at every yield, so that it does not hold up a frame. */
export type Pausing<Result = void> = Generator<void, Result, void>;

const ITEMS_PER_PAUSE = 128;

/** Visits the items with pauses, including those that are added meanwhile. */
export function* each<Item>(items: readonly Item[], visit: (item: Item) => void): Pausing {
  for (let i = 0; i < items.length; i++) {
    visit(items[i]);
    if (i % ITEMS_PER_PAUSE === 0) yield;
  }
}

/** Runs a job to its end without a pause. */
export function runAtOnce<Result>(steps: Pausing<Result>): Result {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

export const isSteps = (value: unknown): value is Steps<unknown> =>
  Object.prototype.toString.call(value) === '[object Generator]';

const SLICE_MILLISECONDS = 4;

/** Runs `steps` as the part of a longer job that lies between two fractions. */
export function* stage<Result>(from: number, to: number, steps: Steps<Result>): Steps<Result> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    yield from + (to - from) * step.value;
  }
}

/** Advances for about `milliseconds`, and returns the last step taken. */
export function advance<Progress, Result>(
  steps: Generator<Progress, Result, void>,
  milliseconds: number,
): IteratorResult<Progress, Result> {
  const deadline = performance.now() + milliseconds;
  let step = steps.next();
  while (!step.done && performance.now() < deadline) step = steps.next();
  return step;
}

/** Runs on the calling thread, and lets other tasks in between slices. */
export async function runInSlices<Progress, Result>(
  steps: Generator<Progress, Result, void>,
  signal?: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<Result> {
  for (;;) {
    throwIfAborted(signal);
    const step = advance(steps, SLICE_MILLISECONDS);
    if (step.done) return step.value;
    onProgress?.(step.value);
    await nextTask();
  }
}
