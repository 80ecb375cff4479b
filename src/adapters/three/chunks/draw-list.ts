// Joins chunks whose indices follow each other into one draw, because WebGPU needs a call for each draw.

/** Culled chunks are drawn to join the draws on either side, as long as they add at most this share of triangles. */
const BRIDGED_SHARE = 0.25;

/** `start`, `count` and `index`, which is an instance's id, are what a BatchedMesh has in its list of draws. */
export interface Draw {
  start: number;
  count: number;
  index: number;
  /** Of its nearest chunk. */
  depth: number;
  /** The number of culled indices that would join it to the draw before, or Infinity if none would. */
  gap: number;
}

/** Takes a batch's chunks in the order of their indices. It reuses its draws, so they last until `clear`. */
export class DrawList {
  private readonly draws: Draw[] = [];
  private length = 0;
  private visibleCount = 0;
  private gap = Infinity;

  clear(): void {
    this.length = this.visibleCount = 0;
    this.split();
  }

  /** Keeps the next chunk out of the draws so far. */
  split(): void {
    this.gap = Infinity;
  }

  /** Passes over a chunk. It may still be drawn, unless `split` came just before. */
  skip(count: number): void {
    this.gap += count;
  }

  add(start: number, count: number, index: number, depth: number): void {
    const { draws, gap } = this;
    this.visibleCount += count;
    this.gap = 0;
    if (gap === 0) {
      extend(draws[this.length - 1], start + count, depth);
      return;
    }
    draws[this.length] ??= { start, count, index, depth, gap };
    const draw = draws[this.length++];
    draw.start = start;
    draw.count = count;
    draw.index = index;
    draw.depth = depth;
    draw.gap = gap;
  }

  /** Bridges the smallest gaps, and appends the draws to `list`. */
  finish(list: Draw[]): void {
    const { draws, length } = this;
    let allowed = BRIDGED_SHARE * this.visibleCount;
    for (let next = this.smallestGap(); next && next.gap <= allowed; next = this.smallestGap()) {
      allowed -= next.gap;
      next.gap = 0;
    }
    for (let i = 0; i < length; i++) {
      const draw = draws[i];
      if (draw.gap > 0) list.push(draw);
      else extend(list[list.length - 1], draw.start + draw.count, draw.depth);
    }
  }

  /** The draw after the smallest gap that is not yet bridged. */
  private smallestGap(): Draw | null {
    let found: Draw | null = null;
    for (let i = 0; i < this.length; i++) {
      const draw = this.draws[i];
      if (draw.gap > 0 && (!found || draw.gap < found.gap)) found = draw;
    }
    return found;
  }
}

function extend(draw: Draw, end: number, depth: number): void {
  draw.count = end - draw.start;
  draw.depth = Math.min(draw.depth, depth);
}
