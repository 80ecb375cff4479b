// A first-fit allocator for ranges of a buffer's items.

export class FreeList {
  /** The free ranges, in ascending order. No two touch. */
  private readonly gaps: { start: number; end: number }[] = [];
  /** The number of items in the buffer. */
  size = 0;

  extend(count: number): void {
    this.release(this.size, count);
    this.size += count;
  }

  releaseAll(): void {
    this.gaps.splice(0, Infinity, { start: 0, end: this.size });
  }

  canAllocate(count: number): boolean {
    return this.firstFit(count) >= 0;
  }

  /** Returns the start of the range. Check `canAllocate` first. */
  allocate(count: number): number {
    const index = this.firstFit(count);
    const gap = this.gaps[index];
    gap.start += count;
    if (gap.start === gap.end) this.gaps.splice(index, 1);
    return gap.start - count;
  }

  release(start: number, count: number): void {
    const { gaps } = this;
    const gap = { start, end: start + count };
    let index = 0;
    while (index < gaps.length && gaps[index].start < start) index++;
    if (gaps[index]?.start === gap.end) gap.end = gaps.splice(index, 1)[0].end;
    if (index > 0 && gaps[index - 1].end === start) gaps[index - 1].end = gap.end;
    else gaps.splice(index, 0, gap);
  }

  private firstFit(count: number): number {
    return this.gaps.findIndex(({ start, end }) => end - start >= count);
  }
}
