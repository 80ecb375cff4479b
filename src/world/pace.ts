// Following a viewer's stride is in no hurry: the ground is there, only a little coarser than it will be. Such a step is
// spread over several frames, so that none of them pays for all its planning and messages.

/** In milliseconds. A step that takes longer than the first gathers speed, and after the second goes at full speed. */
const EASE = 125;
const PATIENCE = 400;

export class Pace {
  private stride: object | null = null;
  private since = 0;

  /** From 1 for the gentlest pace to Infinity for full speed. `stride` is the planner's. */
  streamRateFor(stride: object | null): number {
    if (stride === null) return Infinity;
    if (stride !== this.stride) [this.stride, this.since] = [stride, performance.now()];
    const age = performance.now() - this.since;
    return age < PATIENCE ? Math.max(age / EASE, 1) : Infinity;
  }
}
