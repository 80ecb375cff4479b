// What the landscape's own materials tell the nodes that light and haze every material, so that those can do less.
import { Fn, float, varying } from 'three/tsl';
import type { Material, NodeBuilder } from 'three/webgpu';
import type { FloatNode } from './frame-uniforms.js';

export interface MaterialTraits {
  /** Its triangles are small for their distance, so what varies slowly may be worked out at the vertices. */
  readonly hasSmallTriangles?: boolean;
  /** Where it reads the daylight: nowhere if it is never in a cave, or at the vertices if it is tiny. Default 'pixel'. */
  readonly daylightBy?: 'none' | 'vertex' | 'pixel';
}

/** Traits are a material's own properties, so they count for its shader's key, and its fading variants have them too. */
export const withTraits = <Kind extends Material>(material: Kind, traits: MaterialTraits): Kind =>
  Object.assign(material, traits);

export const traitsOf = ({ material }: NodeBuilder): MaterialTraits => (material ?? {}) as MaterialTraits;

/** The share of daylight, read as the material that is being built wants it. */
export function daylightByTraits(pixel: FloatNode): FloatNode {
  const ways = { pixel, vertex: varying(pixel).saturate(), none: float(1) };
  return Fn((builder: NodeBuilder) => ways[traitsOf(builder).daylightBy ?? 'pixel'])();
}
