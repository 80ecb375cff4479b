// The voxelizer's working volume: a dense array of blocks, in which uniform blocks share their storage.
import { BLOCK_SAMPLES, BLOCK_SHIFT, BLOCK_SIDE, SATURATED, sampleIndex } from '../../../volume/block.js';
import type { Cube } from '../../../volume/sample-box.js';

/** The stored distances of blocks that are far from the surface. They are shared: never write to them. */
export const ALL_AIR: Int16Array = new Int16Array(BLOCK_SAMPLES).fill(SATURATED);
export const ALL_SOLID: Int16Array = new Int16Array(BLOCK_SAMPLES).fill(-SATURATED);

export const isShared = (block: Int16Array): boolean => block === ALL_AIR || block === ALL_SOLID;

/** A count of samples along x, y and z. */
export type Size = readonly [x: number, y: number, z: number];

/** The root of an octree over a lattice of this size. */
export function rootCube(size: Size): Cube {
  let side = BLOCK_SIDE;
  while (side < Math.max(...size)) side *= 2;
  return [0, 0, 0, side];
}

/** The lattice from (0, 0, 0), in blocks. Uniform blocks share an array, so memory follows the surface. */
export class BlockGrid {
  readonly blocks: Int16Array[];
  private readonly blocksX: number;
  private readonly blocksY: number;

  /** `size` must be a multiple of a block's side. `blank` is what every block starts as, and what lies outside. */
  constructor(
    readonly size: Size,
    readonly blank: Int16Array,
  ) {
    this.blocksX = size[0] >> BLOCK_SHIFT;
    this.blocksY = size[1] >> BLOCK_SHIFT;
    this.blocks = new Array(this.blocksX * this.blocksY * (size[2] >> BLOCK_SHIFT)).fill(blank);
  }

  holds(x: number, y: number, z: number): boolean {
    const { size } = this;
    return (x | y | z) >= 0 && x < size[0] && y < size[1] && z < size[2];
  }

  /** Where in `blocks` the sample's block is. */
  slot(x: number, y: number, z: number): number {
    return (x >> BLOCK_SHIFT) + this.blocksX * ((y >> BLOCK_SHIFT) + this.blocksY * (z >> BLOCK_SHIFT));
  }

  cubeOf(slot: number): Cube {
    const row = Math.floor(slot / this.blocksX);
    const layer = Math.floor(row / this.blocksY);
    return [(slot % this.blocksX) * BLOCK_SIDE, (row % this.blocksY) * BLOCK_SIDE, layer * BLOCK_SIDE, BLOCK_SIDE];
  }

  block(x: number, y: number, z: number): Int16Array {
    return this.holds(x, y, z) ? this.blocks[this.slot(x, y, z)] : this.blank;
  }

  /** The block in a slot, which first gets an array of its own if it shared one. */
  writable(slot: number): Int16Array {
    if (isShared(this.blocks[slot])) this.blocks[slot] = this.blocks[slot].slice();
    return this.blocks[slot];
  }

  at(x: number, y: number, z: number): number {
    return this.block(x, y, z)[sampleIndex(x, y, z)];
  }
}

/** Per slot of a BlockGrid, that block's `colors` channel. */
export type GridColors = readonly (Uint32Array | number)[];
