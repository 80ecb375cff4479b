// How each instance is turned, sized and tinted: by chance, but always the same way.
import { Vector3 } from 'three';
import { randomAt } from '../../../base/maths/random.js';
import { SPOT_COVER, SPOT_FLOATS, SPOT_MATERIAL, SPOT_NORMAL } from '../../../features/scatter/protocol.js';
import type { Plan } from './plan.js';
import type { Tile } from './tile.js';

const TRAITS = 5;
const [SIZE, TURN, BEARING, LEAN, TINT] = [0, 1, 2, 3, 4];
/** The share of the range of sizes that is left where the cover ends. */
const STUNTED = 0.35;

const up = new Vector3();

const trait = (tile: Tile, index: number, which: number): number => randomAt(tile.seed, index * TRAITS + which);

export function sizeOf({ scale }: Plan, tile: Tile, index: number): number {
  const vigour = STUNTED + (1 - STUNTED) * tile.spots[index * SPOT_FLOATS + SPOT_COVER];
  return scale[0] + (scale[1] - scale[0]) * vigour * trait(tile, index, SIZE);
}

export function upAt({ rule: { center } }: Plan, tile: Tile, index: number, target: Vector3): Vector3 {
  return center ? tile.footOf(index, target).sub(center).normalize() : target.set(0, 1, 0);
}

// The rest runs for hundreds of instances a frame. A fraction that is passed to a function is allocated unless the call
// is inlined, so it works on plain numbers rather than through three's methods.

/** Sets `up` between upright and the ground's normal. */
function align(plan: Plan, tile: Tile, index: number): void {
  const { spots } = tile;
  const normal = index * SPOT_FLOATS + SPOT_NORMAL;
  upAt(plan, tile, index, up);
  up.x += (spots[normal] - up.x) * plan.align;
  up.y += (spots[normal + 1] - up.y) * plan.align;
  up.z += (spots[normal + 2] - up.z) * plan.align;
  if (up.x * up.x + up.y * up.y + up.z * up.z < 1e-6) up.fromArray(spots, normal);
}

/** Writes the three axes of a matrix. */
export function writeAxes(plan: Plan, tile: Tile, index: number, matrices: Float32Array, at: number): void {
  align(plan, tile, index);
  const upLength = Math.sqrt(up.x * up.x + up.y * up.y + up.z * up.z);
  let upX = up.x / upLength;
  let upY = up.y / upLength;
  let upZ = up.z / upLength;

  // Any direction that is square to up will do for ahead, since the turn is random.
  const isSideways = Math.abs(upX) >= 0.9;
  const aheadLength = Math.sqrt(upY * upY + (isSideways ? upX * upX : upZ * upZ));
  const aheadX = isSideways ? -upY / aheadLength : 0;
  const aheadY = (isSideways ? upX : -upZ) / aheadLength;
  const aheadZ = isSideways ? 0 : upY / aheadLength;
  const turn = 2 * Math.PI * trait(tile, index, TURN);
  const cos = Math.cos(turn);
  const sin = Math.sin(turn);
  let acrossX = (upY * aheadZ - upZ * aheadY) * cos + aheadX * sin;
  let acrossY = (upZ * aheadX - upX * aheadZ) * cos + aheadY * sin;
  let acrossZ = (upX * aheadY - upY * aheadX) * cos + aheadZ * sin;

  if (plan.lean > 0) {
    const bearing = 2 * Math.PI * trait(tile, index, BEARING);
    const lean = plan.lean * trait(tile, index, LEAN) ** 2;
    const upright = Math.cos(lean);
    const forward = Math.sin(lean) * Math.sin(bearing);
    const aside = Math.sin(lean) * Math.cos(bearing);
    const x = upX * upright + (acrossY * upZ - acrossZ * upY) * forward + acrossX * aside;
    const y = upY * upright + (acrossZ * upX - acrossX * upZ) * forward + acrossY * aside;
    upZ = upZ * upright + (acrossX * upY - acrossY * upX) * forward + acrossZ * aside;
    upX = x;
    upY = y;
    // Square to the new up again, of which `aside` lies along it.
    const acrossLength = Math.sqrt(1 - aside * aside);
    acrossX = (acrossX - upX * aside) / acrossLength;
    acrossY = (acrossY - upY * aside) / acrossLength;
    acrossZ = (acrossZ - upZ * aside) / acrossLength;
  }

  const size = sizeOf(plan, tile, index);
  matrices[at] = acrossX * size;
  matrices[at + 1] = acrossY * size;
  matrices[at + 2] = acrossZ * size;
  matrices[at + 4] = upX * size;
  matrices[at + 5] = upY * size;
  matrices[at + 6] = upZ * size;
  matrices[at + 8] = (acrossY * upZ - acrossZ * upY) * size;
  matrices[at + 9] = (acrossZ * upX - acrossX * upZ) * size;
  matrices[at + 10] = (acrossX * upY - acrossY * upX) * size;
  matrices[at + 15] = 1;
}

export function writeTint(plan: Plan, tile: Tile, index: number, tints: Float32Array, at: number): void {
  const { colors, groundColors } = plan;
  const along = trait(tile, index, TINT) * (colors.length - 1);
  const from = colors[Math.floor(along)];
  const to = colors[Math.ceil(along)];
  const ground = groundColors && (groundColors[tile.spots[index * SPOT_FLOATS + SPOT_MATERIAL]] ?? groundColors[0]);
  const share = along % 1;
  tints[at] = (from.r + (to.r - from.r) * share) * (ground ? ground.r : 1);
  tints[at + 1] = (from.g + (to.g - from.g) * share) * (ground ? ground.g : 1);
  tints[at + 2] = (from.b + (to.b - from.b) * share) * (ground ? ground.b : 1);
}
