// Finds which way is up, and how high a pixel lies, on a flat world or a round one.
import { Vector3 } from 'three';
import { uniform, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Vec3 } from '../../../../base/maths/vector.js';

/** On a larger sphere, a float32 could not place a texture. */
const MAX_FOOT_RADIUS = 2 ** 16;

export interface Vertical {
  up: Node<'vec3'>;
  /** On a round world, a point that is the same for everything on one plumb line. */
  foot?: Node<'vec3'>;
  /** The height in metres, after `reduce` has taken a large part off it on the CPU, where that is exact. */
  height(reduce: (metres: number) => number): Node<'float'>;
}

/** Call this inside a shader function. */
export function readVertical(position: Node<'vec3'>, center?: Vec3): Vertical {
  const fromCenter = new Vector3();
  const anchorOf = (object?: { position: Vec3 } | null): Vector3 =>
    fromCenter.copy(object?.position ?? fromCenter).sub(center ?? { x: 0, y: 0, z: 0 });
  const above =
    (rise: Node<'float'>): Vertical['height'] =>
    (reduce) =>
      rise.add(
        uniform(0).onObjectUpdate(({ object }) => reduce(center ? anchorOf(object).length() : anchorOf(object).y)),
      );
  if (!center) return { up: vec3(0, 1, 0), height: above(position.y) };

  const anchor = uniform(fromCenter).onObjectUpdate(({ object }) => anchorOf(object));
  const radial = position.add(anchor).toVar();
  const radius = radial.length().max(1e-3).toVar();
  const up = radial.div(radius).toVar();
  // The difference of two radii, in a form that does not cancel.
  const rise = position.dot(radial.add(anchor)).div(radius.add(anchor.length())).toVar();
  return { up, foot: up.mul(radius.log2().round().exp2().min(MAX_FOOT_RADIUS)), height: above(rise) };
}
