// Tells the main thread's time apart. All that it does outside a frame's drawing counts as karst's: messages and their
// unpacking, planning, timers and garbage collection.
import { PerformanceObserver, performance } from 'node:perf_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** About 0.3 ms, with no garbage. Each poll leaves a native function behind, and those of a free spin take 150 ms to collect. */
const SPINS_PER_POLL = 30_000;
const SPUN_ON = new Int32Array(1);

/** In milliseconds, since the start: how long the thread was not waiting for an event. */
export const busyTime = (): number => performance.eventLoopUtilization().active;

export const drainMicrotasks = (): Promise<void> => new Promise((resolve) => process.nextTick(resolve));

/** Dawn's pending polls. They outlast a call of `holdingThread` while a frame is in flight. */
const polls: (() => void)[] = [];

/**
 * Dawn waits for the GPU by polling in `setImmediate`, and karst's messages would hide among the polls. This runs the
 * polls itself, so that no other task gets a turn until `work` has ended. It makes none before the time `notBefore`.
 */
export async function holdingThread(work: () => Promise<void>, notBefore = 0): Promise<void> {
  const { setImmediate } = globalThis;
  Object.assign(globalThis, { setImmediate: (poll: () => void) => polls.push(poll) });
  try {
    let hasEnded = false;
    const working = work().finally(() => {
      hasEnded = true;
    });
    // It is awaited below.
    working.catch(() => {});
    for (await drainMicrotasks(); !hasEnded && polls.length > 0; await drainMicrotasks()) {
      do for (let spin = 0; spin < SPINS_PER_POLL; spin++) Atomics.load(SPUN_ON, 0);
      while (performance.now() < notBefore);
      polls.shift()?.();
    }
    await working;
  } finally {
    Object.assign(globalThis, { setImmediate });
  }
}

/** Call it after the last hold, or Dawn would never poll again. */
export function releasePolls(): void {
  for (const poll of polls.splice(0)) setImmediate(poll);
}

/** Notes the collector's pauses until `stop`. `within` then gives the milliseconds of those that began in a period. */
export function watchCollector(): { stop(): Promise<void>; within(from: number, to: number): number } {
  const pauses: { startTime: number; duration: number }[] = [];
  const observer = new PerformanceObserver((list) => pauses.push(...list.getEntries()));
  observer.observe({ entryTypes: ['gc'] });
  return {
    async stop() {
      // Entries arrive two turns late.
      await nextTurn();
      await nextTurn();
      observer.disconnect();
    },
    within: (from, to) =>
      pauses.reduce((sum, { startTime, duration }) => (startTime >= from && startTime < to ? sum + duration : sum), 0),
  };
}
