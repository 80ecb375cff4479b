// The point lists that every kernel reads, and the switches that the host sets.
import { ARRAY_BYTES, MAX_POINTS } from './layout';

/** Voxel coordinates, as i32: all the x, then all the y, then all the z. */
export const POINTS = memory.data(ARRAY_BYTES * 3, 16);
export const POINTS_Y = POINTS + ARRAY_BYTES;
export const POINTS_Z = POINTS + ARRAY_BYTES * 2;
/** Byte offsets in a vector of three i32, whose x comes first. */
export const Y_OFFSET = 4;
export const Z_OFFSET = 8;
/** What the host found in the edits for each point, as i16. */
export const STORED = memory.data(MAX_POINTS * 2, 16);
/** Each point's own colour as 0x01RRGGBB, or zero. The host fills it when it reads materials. */
export const STORED_COLORS = memory.data(ARRAY_BYTES, 16);

/** Whether any edit lies near the samples in question. */
export let edited = false;
/** When false, every sample is computed in full, with the same results. */
export let skipping = true;

export function setEdited(on: bool): void {
  edited = on;
}

export function setSkipping(on: bool): void {
  skipping = on;
}

export function setPoint(index: i32, x: i32, y: i32, z: i32): void {
  store<i32>(index << 2, x, POINTS);
  store<i32>(index << 2, y, POINTS_Y);
  store<i32>(index << 2, z, POINTS_Z);
}

export function storedAt(index: i32): i32 {
  return load<i16>(index << 1, STORED);
}

export function nextAxis(axis: i32): i32 {
  return axis === 2 ? 0 : axis + 1;
}
