// Where a tile's points are for a noise or a heightmap, once any warp has moved them.
import { ARRAY_BYTES, REGISTER_BYTES } from '../layout';

/** Whole voxels, and the fraction that a warp adds: three registers each. */
export const WHOLES = memory.data(REGISTER_BYTES * 3, 16);
export const FRACTIONS = memory.data(REGISTER_BYTES * 3, 16);
/** The greatest values to go with the least ones that were last found. */
export const GREATEST = memory.data(REGISTER_BYTES, 16);

/** `offsets` is a register of voxels. Where it is zero there is no warp, and FRACTIONS is left as it was. */
export function placeOnAxis(axis: usize, points: usize, offsets: usize, bytes: usize): void {
  const source = points + axis * ARRAY_BYTES;
  const target = axis * REGISTER_BYTES;
  for (let lane: usize = 0; lane < bytes; lane += 16) {
    let voxel = v128.load(source + lane);
    if (offsets) {
      const offset = v128.load(offsets + lane);
      const whole = f32x4.floor(offset);
      voxel = i32x4.add(voxel, i32x4.trunc_sat_f32x4_s(whole));
      v128.store(target + lane, f32x4.sub(offset, whole), FRACTIONS);
    }
    v128.store(target + lane, voxel, WHOLES);
  }
}
