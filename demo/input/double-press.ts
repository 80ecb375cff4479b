// Keeps a double press from acting twice.
/** The usual limit for a double click, in seconds of play. */
const INTERVAL = 0.5;

/** Tells the second half of a double press, which is not to act again, from a new press. */
export class DoublePress {
  private secondsLeft = 0;
  private work: Promise<unknown> | null = null;

  /** Whether the first press came a moment ago. */
  get isRecent(): boolean {
    return this.secondsLeft > 0;
  }

  /** Whether the first press is recent or its work is unfinished, so that the player has yet to see any result. */
  get isUnderWay(): boolean {
    return this.isRecent || this.work !== null;
  }

  /** Call it at a first press. */
  async during(work: Promise<unknown>): Promise<void> {
    [this.secondsLeft, this.work] = [INTERVAL, work];
    try {
      await work;
    } finally {
      if (this.work === work) this.work = null;
    }
  }

  /** The player has done something else, so the next press is a new one. */
  forget(): void {
    [this.secondsLeft, this.work] = [0, null];
  }

  update(seconds: number): void {
    this.secondsLeft -= seconds;
  }
}
