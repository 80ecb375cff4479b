// Finds how many bytes may be on their way at once, from how long acknowledgements take. It fills the link, and keeps the
// queue in the network short, so that a game's own messages and pings are not stuck behind the ground.

/** In bytes. */
const WINDOW = { least: 8 * 1024, first: 32 * 1024, most: 1024 * 1024 };
/** In milliseconds: how much longer than the quickest a round trip may take. */
const QUEUE_DELAY = 100;

export class Pacer {
  /** The bytes that have been sent and not acknowledged. */
  inFlight = 0;
  private window = WINDOW.first;
  private quickest = Infinity;

  get isFull(): boolean {
    return this.inFlight >= this.window;
  }

  acknowledge(bytes: number, milliseconds: number): void {
    const isInUse = this.inFlight >= this.window / 2;
    this.inFlight -= bytes;
    this.quickest = Math.min(this.quickest, milliseconds);
    if (milliseconds <= this.quickest + QUEUE_DELAY) {
      if (isInUse) this.window = Math.min(this.window + bytes, WINDOW.most);
    } else if (this.window > WINDOW.least) this.window = Math.max(this.window - bytes / 2, WINDOW.least);
    // The delay is not of this link's making, so the route has become slower.
    else this.quickest = milliseconds;
  }
}
