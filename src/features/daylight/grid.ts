// The layout of a daylight grid: a cube of samples, divided into slots as the chunks of one LOD are.
import type { Vec3 } from '../../base/maths/vector.js';
import { BLOCK_SIDE } from '../../volume/block.js';

export const GRID_SLOTS = 5;
export const GRID_SIDE = GRID_SLOTS * BLOCK_SIDE;
/** The strides of a grid's samples along y and z, and their number. */
export const ROW = GRID_SIDE;
export const LAYER = ROW * ROW;
export const SAMPLES = LAYER * ROW;
/** A slot's signs are a row of bits along y for each x and z, x fastest. A set bit is solid. */
export const SLOT_ROWS = BLOCK_SIDE * BLOCK_SIDE;

/** The outer grid's samples are this many times as far apart as the inner grid's. */
export const OUTER_SPACING = 4;
/** How many of the outer grid's samples span the inner grid. */
export const OUTER_SIDE = GRID_SIDE / OUTER_SPACING + 1;

export interface LightRequest {
  readonly lod: number;
  /** The lowest slot. */
  readonly corner: Vec3;
  /** The buffers to fill and return. They hold the last result's signs, most of which are still valid. */
  readonly grid: LightGrid;
  /** The slots whose signs must be read again. */
  readonly stale: readonly Vec3[];
  /** The light that a coarser grid has found here: a cube of `OUTER_SIDE` samples, from the same corner. */
  readonly outer: Uint8Array | null;
}

export interface LightGrid {
  readonly signs: Uint16Array<ArrayBuffer>;
  /** The light, from 0 in the dark to 255 under the open sky, as atlas.ts lays it out. */
  readonly atlas: Uint8Array<ArrayBuffer>;
}

export const buffersOf = ({ signs, atlas }: LightGrid): ArrayBuffer[] => [signs.buffer, atlas.buffer];

export function eachSlot(corner: Vec3, visit: (x: number, y: number, z: number) => void): void {
  for (let z = 0; z < GRID_SLOTS; z++) {
    for (let y = 0; y < GRID_SLOTS; y++) {
      for (let x = 0; x < GRID_SLOTS; x++) visit(corner.x + x, corner.y + y, corner.z + z);
    }
  }
}

const wrap = (index: number): number => ((index % GRID_SLOTS) + GRID_SLOTS) % GRID_SLOTS;

/** A slot's index among the signs. It wraps around, so that no data has to be moved when the grid moves. */
export const slotIndex = (x: number, y: number, z: number): number =>
  wrap(x) + GRID_SLOTS * (wrap(y) + GRID_SLOTS * wrap(z));
