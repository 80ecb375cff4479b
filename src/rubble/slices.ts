import { slicer } from '../workers/platform.js';

const SLICE_MILLISECONDS = 4;

/** Runs long work on the calling thread, and lets frames through wherever it yields. */
export async function inSlices<Result>(work: Generator<void, Result>): Promise<Result> {
  const pause = slicer(undefined, SLICE_MILLISECONDS);
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
    const paused = pause();
    if (paused) await paused;
  }
}
