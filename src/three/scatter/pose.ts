// How each instance is turned, sized and tinted: by chance, but always the same way.
import { Color, Vector3 } from 'three';
import { chance } from '../../scatter/chance.js';
import { SPOT_COVER, SPOT_FLOATS, SPOT_MATERIAL, SPOT_NORMAL } from '../../scatter/order.js';
import type { Plan } from './plan.js';
import type { Tile } from './tile.js';

const TRAITS = 5;
const [SIZE, TURN, BEARING, LEAN, TINT] = [0, 1, 2, 3, 4];
/** The share of the range of sizes that is left where the cover ends. */
const STUNTED = 0.35;

const [up, across, ahead, normal] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
const tint = new Color();

const trait = (tile: Tile, index: number, which: number): number => chance(tile.seed, index * TRAITS + which);

export function sizeOf({ scale }: Plan, tile: Tile, index: number): number {
  const vigour = STUNTED + (1 - STUNTED) * tile.spots[index * SPOT_FLOATS + SPOT_COVER];
  return scale[0] + (scale[1] - scale[0]) * vigour * trait(tile, index, SIZE);
}

export function upAt({ rule: { center } }: Plan, tile: Tile, index: number, target: Vector3): Vector3 {
  return center ? tile.footOf(index, target).sub(center).normalize() : target.set(0, 1, 0);
}

/** Writes the three axes of a matrix. */
export function writeAxes(plan: Plan, tile: Tile, index: number, matrices: Float32Array, at: number): void {
  upAt(plan, tile, index, up).lerp(normal.fromArray(tile.spots, index * SPOT_FLOATS + SPOT_NORMAL), plan.align);
  if (up.lengthSq() < 1e-6) up.copy(normal);
  up.normalize();
  // Any direction that is not along `up` will do, since the turn is random.
  across.set(Math.abs(up.x) < 0.9 ? 1 : 0, 0, Math.abs(up.x) < 0.9 ? 0 : 1);
  ahead.crossVectors(across, up).normalize();
  across.crossVectors(up, ahead);
  const turn = 2 * Math.PI * trait(tile, index, TURN);
  across.multiplyScalar(Math.cos(turn)).addScaledVector(ahead, Math.sin(turn));
  if (plan.lean > 0) {
    const toward = 2 * Math.PI * trait(tile, index, BEARING);
    const lean = plan.lean * trait(tile, index, LEAN) ** 2;
    ahead.crossVectors(across, up).multiplyScalar(Math.sin(toward)).addScaledVector(across, Math.cos(toward));
    up.multiplyScalar(Math.cos(lean)).addScaledVector(ahead, Math.sin(lean));
    across.addScaledVector(up, -across.dot(up)).normalize();
  }
  const size = sizeOf(plan, tile, index);
  ahead
    .crossVectors(across, up)
    .multiplyScalar(size)
    .toArray(matrices, at + 8);
  across.multiplyScalar(size).toArray(matrices, at);
  up.multiplyScalar(size).toArray(matrices, at + 4);
  matrices[at + 15] = 1;
}

export function writeTint(plan: Plan, tile: Tile, index: number, tints: Float32Array, at: number): void {
  const { colors, groundColors } = plan;
  const along = trait(tile, index, TINT) * (colors.length - 1);
  tint.lerpColors(colors[Math.floor(along)], colors[Math.ceil(along)], along % 1);
  if (groundColors) tint.multiply(groundColors[tile.spots[index * SPOT_FLOATS + SPOT_MATERIAL]] ?? groundColors[0]);
  tint.toArray(tints, at);
}
