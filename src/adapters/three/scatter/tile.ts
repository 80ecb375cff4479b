import { Vector3 } from 'three';
import { tileSeed } from '../../../base/maths/random.js';
import { type Rule, SPOT_FLOATS } from '../../../features/scatter/protocol.js';
import type { Kernel } from '../../../kernels/kernel.js';
import { BLOCK_SIDE } from '../../../volume/block.js';
import { cubeBox, type SampleBox } from '../../../volume/sample-box.js';

export const HIDDEN = -1;
/** In tiles: how far outside its own an instance can stand, having settled on the LOD 0 surface. */
export const OVERHANG = 1 / 8;

/** The instances that were sown in one cube, and where each is drawn. */
export class Tile {
  readonly count: number;
  readonly seed: number;
  /** In metres. */
  readonly origin: Vector3;
  /** The samples that its instances stand on. */
  readonly box: SampleBox;
  /** For each instance: its level or HIDDEN, its place in that level's batch, and 1 if an edit has taken it away. */
  readonly levels: Int8Array;
  readonly slots: Int32Array;
  readonly cleared: Uint8Array;
  /** The level of all that are not cleared, if they are sure to have one. */
  shared = HIDDEN;
  /** How far the eye had travelled when the levels were chosen, and how much further it may before they are again. */
  reviewed = -1;
  slack = 0;
  /** Holds the feet of the instances whose `cleared` may be out of date. */
  changed: SampleBox | null = null;
  /** It is out of range, and goes once it is hidden. */
  isRetired = false;

  constructor(
    readonly x: number,
    readonly y: number,
    readonly z: number,
    readonly spots: Float32Array,
    { seed, lod }: Rule,
    kernel: Kernel,
  ) {
    const side = BLOCK_SIDE << lod;
    this.count = spots.length / SPOT_FLOATS;
    this.seed = ~tileSeed(seed, x, y, z);
    this.origin = new Vector3(kernel.snap(x * side), kernel.snap(y * side), kernel.snap(z * side));
    this.box = cubeBox(x * side, y * side, z * side, side, (1 << lod) + 2);
    this.levels = new Int8Array(this.count).fill(HIDDEN);
    this.slots = new Int32Array(this.count);
    this.cleared = new Uint8Array(this.count);
  }

  /** Where an instance stands in the world. */
  footOf(index: number, target: Vector3): Vector3 {
    return target.fromArray(this.spots, index * SPOT_FLOATS).add(this.origin);
  }
}
