// Smooths the motion of pieces when the simulation steps less often than frames are drawn.

/** In frames: a longer pause means that the pieces were at rest, and not between two steps. */
const LONGEST_GAP = 6;
const GAPS_REMEMBERED = 4;

/** Spreads each step of a simulation over the frames until the next one, which it guesses from the last few. */
export class StepInterpolator {
  private readonly gaps: number[] = [];
  private sinceStep = Infinity;
  private framesLeft = 1;

  /** Call it once a frame. Returns the share of its remaining way that each piece should go. */
  advance(hasStepped: boolean): number {
    const { gaps } = this;
    this.sinceStep++;
    this.framesLeft = Math.max(this.framesLeft - 1, 1);
    if (hasStepped) {
      if (this.sinceStep <= LONGEST_GAP) gaps.unshift(this.sinceStep);
      if (gaps.length > GAPS_REMEMBERED) gaps.pop();
      this.sinceStep = 0;
      this.framesLeft = Math.max(1, ...gaps);
    }
    return 1 / this.framesLeft;
  }
}
