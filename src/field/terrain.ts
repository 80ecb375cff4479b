import type { Field } from './graph.js';

export interface Material {
  name: string;
  /** sRGB, as 0xRRGGBB. */
  color: number;
  hardness?: number;
}

export interface Terrain {
  /** Roughly the signed distance to the ground. Negative is solid. */
  density: Field;
  /** Index into `materials` (at most 256), rounded down. Default 0. */
  material?: Field;
  materials?: Material[];
}
