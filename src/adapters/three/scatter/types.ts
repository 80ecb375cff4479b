import type { BufferGeometry, ColorRepresentation, Material } from 'three';
import type { Vec3 } from '../../../base/maths/vector.js';
import type { Field } from '../../../generate/field/graph.js';

/** One way to draw a layer's instances. The geometry stands on its origin, with +y up. */
export interface ScatterLevel {
  geometry: BufferGeometry;
  material: Material;
  /** In metres. Instances give way one by one over the last quarter of it, to the next level or to nothing. */
  distance: number;
  /** Default false. */
  castShadow?: boolean;
}

/** Where a layer's instances stand, and how they differ. Lengths are in metres, and angles in degrees. */
export interface ScatterRules {
  /** Instances for each square metre of ground. */
  density: number;
  /** The share of the density at each place, from 0 to 1. Noise makes woods and clearings. Default 1. */
  cover?: Field;
  /** Names of the world's materials. Default: any. */
  materials?: readonly string[];
  /** From 0 on level ground to 180 on a ceiling. Default [0, 40]. */
  slope?: readonly [min: number, max: number];
  /** Along y, or from the `center`. Default: any. */
  height?: readonly [min: number, max: number];
  /** The open air needed above, which keeps plants out of caves. Default 48. */
  headroom?: number;
  /** Instances are smaller where the cover is thin. Default [1, 1]. */
  scale?: readonly [min: number, max: number];
  /** From 0, upright, to 1, square to the ground. Default 0. */
  align?: number;
  /** The greatest random tilt. Default 0. */
  lean?: number;
  /** Each instance is tinted by a random point of the gradient through these. Default: white. */
  colors?: readonly ColorRepresentation[];
  /** Also tints each instance by the colour of the world's material beneath it. Default false. */
  groundColor?: boolean;
  /** Layers with the same salt and density share their places. Default: the layer's index in the list. */
  salt?: number;
}

export interface ScatterLayer extends ScatterRules {
  /** Nearest first. Each is one draw. */
  levels: readonly ScatterLevel[];
}

export interface ScatterOptions {
  /** Up points away from it. Default: up is +y. */
  center?: Vec3;
}
