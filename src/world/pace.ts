// Following a viewer's stride is in no hurry: the ground is there, only a little coarser than it will be. Such a step is
// spread over several frames, so that none of them pays for all its planning and messages.

/** In milliseconds. A step that takes longer is falling behind, and goes on at full speed. */
const PATIENCE = 300;

export class Pace {
  private stride: object | null = null;
  private since = 0;

  /** `stride` is the planner's. */
  isGentle(stride: object | null): boolean {
    if (stride === null) return false;
    if (stride !== this.stride) [this.stride, this.since] = [stride, performance.now()];
    return performance.now() - this.since < PATIENCE;
  }
}
