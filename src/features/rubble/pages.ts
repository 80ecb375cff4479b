// Allocates the simulation's particles in pages of a fixed size.
import { KarstError } from '../../base/error.js';
import { PAGE } from './layout.js';

/** Which pages of particles are in use. A model takes any that are free, and each is free again once it is empty. */
export class Pages {
  private readonly voxels: Uint16Array;

  constructor(capacity: number) {
    this.voxels = new Uint16Array(capacity / PAGE);
  }

  /** Allocates pages for `count` voxels, and returns them in ascending order. */
  allocate(count: number): number[] {
    const free = [...this.voxels.keys()].filter((page) => this.voxels[page] === 0);
    if (count > free.length * PAGE) {
      const room = `there is room for ${free.length * PAGE} of a capacity of ${this.voxels.length * PAGE}`;
      const remedy = 'Lower its resolution, bake what has settled, or raise the capacity.';
      throw new KarstError('limit', `The model has ${count} voxels, but ${room}. ${remedy}`);
    }
    const pages = free.slice(0, Math.ceil(count / PAGE));
    for (const [i, page] of pages.entries()) this.voxels[page] = Math.min(count - i * PAGE, PAGE);
    return pages;
  }

  isInUse(page: number): boolean {
    return this.voxels[page] > 0;
  }

  /** Empties those pages, and returns how many voxels they held. */
  empty(pages: readonly number[]): number {
    const count = pages.reduce((sum, page) => sum + this.voxels[page], 0);
    for (const page of pages) this.voxels[page] = 0;
    return count;
  }

  /** `gone` has a count for each page. */
  release(gone: Uint16Array): void {
    for (const [page, count] of gone.entries()) this.voxels[page] -= count;
  }
}
