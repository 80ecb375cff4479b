import { nextTask } from '../workers/platform.js';

const SLICE_MILLISECONDS = 4;

/** Runs long work on the calling thread, and lets frames through wherever it yields. */
export async function inSlices<Result>(work: Generator<void, Result>): Promise<Result> {
  for (let end = performance.now() + SLICE_MILLISECONDS; ; ) {
    const { done, value } = work.next();
    if (done) return value;
    if (performance.now() < end) continue;
    await nextTask();
    end = performance.now() + SLICE_MILLISECONDS;
  }
}
