// Sorts keys with pauses. One call of `sort` on the keys of a large write would hold the thread for many frames.
import type { Pausing } from '../../../base/threads/steps.js';

const RUN_KEYS = 512;

function* mergingTwo(a: readonly string[], b: readonly string[]): Pausing<string[]> {
  const merged: string[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const key = j === b.length || (i < a.length && a[i] <= b[j]) ? a[i++] : b[j++];
    if (key !== merged.at(-1)) merged.push(key);
    if ((i + j) % RUN_KEYS === 0) yield;
  }
  yield;
  return merged;
}

/** Makes one sorted list of several, with each key once. */
export function* merging(runs: readonly (readonly string[])[]): Pausing<readonly string[]> {
  if (runs.length <= 1) return runs[0] ?? [];
  const half = runs.length >> 1;
  return yield* mergingTwo(yield* merging(runs.slice(0, half)), yield* merging(runs.slice(half)));
}

/** The keys in order, less those in `except`. */
export function* sorting(keys: Iterable<string>, except?: ReadonlySet<string>): Pausing<readonly string[]> {
  const runs: string[][] = [];
  let run: string[] = [];
  for (const key of keys) {
    if (except?.has(key) || run.push(key) < RUN_KEYS) continue;
    runs.push(run.sort());
    run = [];
    yield;
  }
  return yield* merging([...runs, run.sort()]);
}
