// A copy of the stored distances in a box, y fastest, then x, then z. One copy costs less than a call for each sample.
import { readBox } from '../host';
import { MAX_WINDOW_SAMPLES } from '../layout';

export const WINDOW = memory.data(MAX_WINDOW_SAMPLES * 2 + 16, 16);
/** Whether an edit gave a material or a colour to any block that the window overlaps. */
export let windowIsPainted = false;

let lowX = 0;
let lowY = 0;
let lowZ = 0;
let countX = 0;
let countY = 0;

export function openWindow(x: i32, y: i32, z: i32, nx: i32, ny: i32, nz: i32): void {
  lowX = x;
  lowY = y;
  lowZ = z;
  countX = nx;
  countY = ny;
  windowIsPainted = readBox(x, y, z, nx, ny, nz);
}

export function addressInWindow(x: i32, y: i32, z: i32): usize {
  return WINDOW + ((((z - lowZ) * countX + x - lowX) * countY + y - lowY) << 1);
}
