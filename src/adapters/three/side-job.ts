import { KarstError } from '../../base/error.js';
import { nextTask } from '../../base/threads/platform.js';
import type { WorkerHandle } from '../../base/threads/pool.js';
import type { Engine } from '../../world/engine.js';

/** The core's calling thread cannot do these jobs, so each brings the code for that itself. */
interface SideJob<Result> {
  onWorker(): Promise<Result> | undefined;
  here(): Result;
}

/** Runs a job that is in no hurry. Null if it failed, which the world reports as an `error`, or the world has ended. */
export async function runSideJob<Result>(
  { pool, events }: Engine,
  jobFor: (hand: WorkerHandle) => SideJob<Result>,
): Promise<Result | null> {
  try {
    return await pool.run((hand) => {
      const { onWorker, here } = jobFor(hand);
      return onWorker() ?? nextTask().then(here);
    });
  } catch (error) {
    if (error instanceof KarstError && error.code !== 'disposed') events.emit('error', error);
    return null;
  }
}
