// Tells the main thread's time apart. All that it does outside a frame's drawing counts as karst's: messages and their
// unpacking, planning, timers and garbage collection.
import { performance } from 'node:perf_hooks';

/** In milliseconds. Each poll leaves a native function behind, and collecting those of a free spin takes 150 ms. */
const POLL_PAUSE = 0.1;
const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));

/** In milliseconds, since the start: how long the thread was not waiting for an event. */
export const busyTime = (): number => performance.eventLoopUtilization().active;

export const drainMicrotasks = (): Promise<void> => new Promise((resolve) => process.nextTick(resolve));

/**
 * Dawn waits for the GPU by polling in `setImmediate`, and karst's messages would hide among the polls. This runs the
 * polls itself, so that no other task gets a turn until `work` has ended.
 */
export async function holdingThread(work: () => Promise<void>): Promise<void> {
  const { setImmediate } = globalThis;
  const polls: (() => void)[] = [];
  Object.assign(globalThis, { setImmediate: (poll: () => void) => polls.push(poll) });
  try {
    const working = work();
    // It is awaited below.
    working.catch(() => {});
    for (await drainMicrotasks(); polls.length > 0; await drainMicrotasks()) {
      Atomics.wait(NEVER_SET, 0, 0, POLL_PAUSE);
      polls.shift()?.();
    }
    await working;
  } finally {
    Object.assign(globalThis, { setImmediate });
  }
}
