// What the landscape's own materials tell the nodes that light and haze every material, so that those can do less.
import type { Material, NodeBuilder } from 'three/webgpu';

export interface MaterialTraits {
  /** Its triangles are small for their distance, so what varies slowly may be worked out at the vertices. */
  readonly hasSmallTriangles?: boolean;
  /** It is never in a dark cave. */
  readonly staysOutdoors?: boolean;
}

/** Traits are a material's own properties, so they count for its shader's key, and its fading variants have them too. */
export const withTraits = <Kind extends Material>(material: Kind, traits: MaterialTraits): Kind =>
  Object.assign(material, traits);

export const traitsOf = ({ material }: NodeBuilder): MaterialTraits => (material ?? {}) as MaterialTraits;
