// What the air of a flat world and that of a round one have in common. Directions are of unit length, in world space.
import { smoothstep, vec3 } from 'three/tsl';
import type { FloatNode, FrameUniforms, Vec3Node } from './frame-uniforms.js';
import type { SkyPreset } from './sky-presets.js';

export interface Atmosphere {
  /** With no clouds, sun or stars. */
  clearSky(direction: Vec3Node): Vec3Node;
  sky(direction: Vec3Node): Vec3Node;
  /** A cheap and blurred `sky`, as waves at `point` reflect it. */
  mirroredSky(point: Vec3Node, direction: Vec3Node): Vec3Node;
  /** `color` from `distance` metres away. `daylight` is 0 where the air is dark, as in a cave. */
  through(color: Vec3Node, direction: Vec3Node, distance: FloatNode, daylight: FloatNode): Vec3Node;
}

/** Blue is scattered most, so far shade turns blue and far snow a little warm. */
const SCATTERING = vec3(0.68, 0.92, 1.35);

/** The share of each colour that crosses air of this optical depth. */
export const transmittance = (depth: FloatNode): Vec3Node => SCATTERING.mul(depth).negate().exp();

const sunward = ({ towardSun }: FrameUniforms, direction: Vec3Node): FloatNode => direction.dot(towardSun).saturate();

export function sunGlow(skyPreset: SkyPreset, uniforms: FrameUniforms, direction: Vec3Node): Vec3Node {
  const near = sunward(uniforms, direction).toVar();
  // The wide part has less red, which would turn the blue behind it to lavender.
  return vec3(...skyPreset.glow).mul(vec3(0.14, 0.2, 0.2).mul(near.pow(5)).add(near.pow(60).mul(0.4)));
}

export function sunDisc(skyPreset: SkyPreset, uniforms: FrameUniforms, direction: Vec3Node): Vec3Node {
  const angle = direction.sub(uniforms.towardSun).length().toVar();
  const disc = smoothstep(0.009, 0.013, angle).oneMinus().mul(8);
  return vec3(...skyPreset.sunlight).mul(disc.add(angle.mul(-42).exp().mul(1.1)));
}

/** The distances at which a ray enters and leaves a ball around the origin. They are equal if it misses. */
export function intersectSphere(from: Vec3Node, direction: Vec3Node, radius: number): [FloatNode, FloatNode] {
  const middle = from.dot(direction).negate().toVar();
  const half = middle
    .mul(middle)
    .sub(from.lengthSq())
    .add(radius ** 2)
    .max(0)
    .sqrt()
    .toVar();
  return [middle.sub(half), middle.add(half)];
}
