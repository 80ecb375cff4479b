// A queue of asynchronous jobs that never overlap.
const forget = (): void => undefined;

/**
 * Runs jobs one after another, whether they fail or not. Neither a result nor an error stays reachable from the queue.
 */
export class SerialQueue {
  /** Resolves when the jobs so far have ended. */
  settled: Promise<void> = Promise.resolve();

  run<Result>(job: () => Result | Promise<Result>): Promise<Result> {
    const result = this.settled.then(job);
    this.settled = result.then(forget, forget);
    return result;
  }
}
