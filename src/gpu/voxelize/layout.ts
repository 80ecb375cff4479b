// The numbers and structures that the host and the kernels in wgsl/ agree on.
import { STEPS_PER_VOXEL } from '../../import/voxelizer/grid/lattice.js';

export const BRICK_SIDE = 8;
export const AREA_SCALE = 64;
/** The most edges that a mesh's rim may have. Capping a longer rim would hold up the calling thread. */
export const LONGEST_RIM = 4096;

export const FACET_WORDS = 12;
/** Where in a facet its flag `inShell` is. Its corners are at 0, 4 and 8. */
export const FACET_IN_SHELL = 7;
export const FACET_BYTES = FACET_WORDS * 4;
export const BRICK_BYTES = 24;
export const LINK_BYTES = 8;
export const PART_BYTES = 12;
/** The samples of one brick. */
export const SLOT_BYTES = BRICK_SIDE ** 3 * 2;
export const CLUSTER_WORDS = 8;
export const LEAF = 0x80000000;

// See wgsl/voxelize/pack.wgsl.
export const AIR_BLOCK = 0;
export const SOLID_BLOCK = 1;
export const FIRST_MIXED = 2;
export const ENTRY_WORDS = 4;
/** Blocks are read back this many at a time, since copying them cannot pause and a page has frames to draw. */
export const BLOCKS_PER_READ = 2048;

export const COUNTS_BYTES = 14 * 4;

/** `Counts` of wgsl/voxelize/buffers.wgsl. */
export interface Counts {
  /** The mesh's area in voxel faces, or Infinity past the limit. */
  area: number;
  links: number;
  longestBin: number;
  slots: number;
  /** The count of parts, without the first of each triangle. */
  parts: number;
  addedFacets: number;
  /** The count of blocks that are neither all air nor all solid. */
  mixedBlocks: number;
  /** In voxels. */
  dilatedBelow: number[];
  dilatedUpTo: number[];
}

export interface Samples {
  /** One for each block of the lattice, as wgsl/voxelize/pack.wgsl leaves them. */
  entries: Uint32Array;
  /** The mixed blocks, by their numbers. */
  blocks: Int16Array[];
  counts: Counts;
}

export function readCounts(words: Uint32Array): Counts {
  const [area, areaIsPastLimit, links, longestBin, slots, parts, addedFacets, mixedBlocks, ...dilated] = words;
  return {
    area: areaIsPastLimit ? Infinity : area / AREA_SCALE,
    links,
    longestBin,
    slots,
    parts,
    addedFacets,
    mixedBlocks,
    dilatedBelow: dilated.slice(0, 3).map((steps) => steps / STEPS_PER_VOXEL),
    dilatedUpTo: dilated.slice(3).map((steps) => steps / STEPS_PER_VOXEL),
  };
}
