const forget = (): void => undefined;

/** Runs jobs one after another, whether they fail or not. Neither a result nor an error stays reachable from here. */
export class Turns {
  private last: Promise<void> = Promise.resolve();

  take<Result>(job: () => Result | Promise<Result>): Promise<Result> {
    const result = this.last.then(job);
    this.last = result.then(forget, forget);
    return result;
  }
}
