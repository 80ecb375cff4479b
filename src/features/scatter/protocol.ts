// What a worker is asked to scatter, and how it answers. A tile is a slot of the layer's own LOD.
import type { Vec3 } from '../../base/maths/vector.js';
import type { Segment } from '../../kernels/kernel.js';

export type Range = readonly [min: number, max: number];

/** Where one layer may stand. Lengths are in metres. */
export interface Rule {
  readonly seed: number;
  /** Of the mesh that suggests places. */
  readonly lod: number;
  /** For each square metre of ground. */
  readonly density: number;
  /** Indices, or null for any. */
  readonly materials: readonly number[] | null;
  /** The cosine of the slope. */
  readonly flatness: Range;
  readonly height: Range;
  readonly headroom: number;
  /** The address of the program that gives the share of the density, or zero. */
  readonly cover: number;
  readonly center: Vec3 | null;
}

export interface SowingOrder {
  readonly rule: Rule;
  /** Three indices for each. The first is sown, and then as many as the time allows. */
  readonly tiles: Int32Array;
  readonly milliseconds: number;
  /** The covers' programs, where the worker does not have them yet. */
  readonly covers?: readonly Segment[];
}

/**
 * The answer has, for each tile that was sown, a count and then that many spots. A spot is its position in metres from
 * the tile's origin, the ground's normal and material, and the cover there.
 */
export const SPOT_FLOATS = 8;
export const SPOT_NORMAL = 3;
export const SPOT_MATERIAL = 6;
export const SPOT_COVER = 7;
