// A cube of samples around a viewer, in which daylight is worked out. It is made of slots, like the chunks of one LOD.
import { BLOCK_SIDE } from '../../volume/block.js';

export const GRID_SLOTS = 5;
export const GRID_SIDE = GRID_SLOTS * BLOCK_SIDE;
/** The strides of a grid's samples along y and z, and their number. */
export const ROW = GRID_SIDE;
export const LAYER = ROW * ROW;
export const SAMPLES = LAYER * ROW;
/** A slot's signs are a row of bits along y for each x and z, x fastest. A set bit is solid. */
export const SLOT_ROWS = BLOCK_SIDE * BLOCK_SIDE;

/** A grid lies within one whose samples are this many times as far apart, and spans this many of them. */
export const OUTER_SPACING = 4;
export const OUTER_SIDE = GRID_SIDE / OUTER_SPACING + 1;

export interface Place {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface LightOrder {
  readonly lod: number;
  /** The lowest slot. */
  readonly corner: Place;
  /** To be filled and handed back. It comes with the last answer's signs: moving or digging leaves most of them good. */
  readonly grid: LitGrid;
  /** The slots whose signs are not. */
  readonly stale: readonly Place[];
  /** The light that a coarser grid has found here: a cube of `OUTER_SIDE` samples, from the same corner. */
  readonly outer: Uint8Array | null;
}

export interface LitGrid {
  readonly signs: Uint16Array<ArrayBuffer>;
  /** From 0 in the dark to 255 under the open sky: x fastest, then y, then z. */
  readonly light: Uint8Array<ArrayBuffer>;
}

export function eachSlot(corner: Place, visit: (x: number, y: number, z: number) => void): void {
  for (let z = 0; z < GRID_SLOTS; z++) {
    for (let y = 0; y < GRID_SLOTS; y++) {
      for (let x = 0; x < GRID_SLOTS; x++) visit(corner.x + x, corner.y + y, corner.z + z);
    }
  }
}

const wrap = (index: number): number => ((index % GRID_SLOTS) + GRID_SLOTS) % GRID_SLOTS;

/** A slot's place among the signs. It does not depend on the grid's corner, so nothing is moved when that is. */
export const slotIndex = (x: number, y: number, z: number): number =>
  wrap(x) + GRID_SLOTS * (wrap(y) + GRID_SLOTS * wrap(z));
