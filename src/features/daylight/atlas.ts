// A grid's light as one picture. WebGPURenderer uploads a 3D texture slice by slice, which takes milliseconds.
import { GRID_SIDE, LAYER, ROW } from './grid.js';

/** Each slice along z is a square tile. There are this many in a row of tiles. */
export const ATLAS_COLUMNS = 10;
export const ATLAS_WIDTH = ATLAS_COLUMNS * GRID_SIDE;
export const ATLAS_HEIGHT = (GRID_SIDE / ATLAS_COLUMNS) * GRID_SIDE;

/** Where the row of samples along x begins, in bytes. Its samples are two bytes apart. */
export const atlasRow = (y: number, z: number): number =>
  2 * (GRID_SIDE * (z % ATLAS_COLUMNS) + ATLAS_WIDTH * (y + GRID_SIDE * Math.floor(z / ATLAS_COLUMNS)));

/** A texel has two bytes, a sample and the next one along z, so that one read is enough to interpolate. */
export function writeAtlas(light: Uint8Array, atlas: Uint8Array): void {
  for (let z = 0, from = 0; z < GRID_SIDE; z++) {
    const next = z + 1 < GRID_SIDE ? LAYER : 0;
    for (let y = 0; y < GRID_SIDE; y++) {
      for (let to = atlasRow(y, z), end = from + ROW; from < end; from++, to += 2) {
        atlas[to] = light[from];
        atlas[to + 1] = light[from + next];
      }
    }
  }
}
