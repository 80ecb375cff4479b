// What the air of a flat world and that of a round one have in common. Directions are of unit length, in world space.
import { mix, mx_cell_noise_float, smoothstep, texture3D, vec3 } from 'three/tsl';
import type { Data3DTexture } from 'three/webgpu';
import type { FloatNode, FrameUniforms, Vec3Node } from '../frame-uniforms.js';

export interface Atmosphere {
  /** With no clouds, sun or stars. */
  clearSky(direction: Vec3Node): Vec3Node;
  sky(direction: Vec3Node): Vec3Node;
  /** What the ground fades into at the end of the view: `sky`, as nearly as every material can afford. */
  farSky(direction: Vec3Node): Vec3Node;
  /** A cheap and blurred `sky`, as waves at `point` reflect it. */
  mirroredSky(point: Vec3Node, direction: Vec3Node): Vec3Node;
  /** `color` from `distance` metres away. `daylight` is 0 where the air is dark, as in a cave. */
  through(color: Vec3Node, direction: Vec3Node, distance: FloatNode, daylight: FloatNode): Vec3Node;
}

/** Blue is scattered most, so far shade turns blue and far snow a little warm. */
export const SCATTERING = [0.68, 0.92, 1.35] as const;
/** Cells to a radian, each of which may hold a star. */
const STAR_CELLS = 130;

/** The share of each colour that crosses air of this optical depth. */
export const transmittance = (depth: FloatNode): Vec3Node =>
  vec3(...SCATTERING)
    .mul(depth)
    .negate()
    .exp();

const sunward = ({ towardSun }: FrameUniforms, direction: Vec3Node): FloatNode => direction.dot(towardSun).saturate();

export function sunGlow(uniforms: FrameUniforms, direction: Vec3Node): Vec3Node {
  const near = sunward(uniforms, direction).toVar();
  // The wide part has less red, which would turn the blue behind it to lavender.
  return uniforms.colors.glow.mul(vec3(0.14, 0.2, 0.2).mul(near.pow(5)).add(near.pow(60).mul(0.4)));
}

export function sunDisc(uniforms: FrameUniforms, direction: Vec3Node): Vec3Node {
  const angle = direction.sub(uniforms.towardSun).length().toVar();
  const disc = smoothstep(0.009, 0.013, angle).oneMinus().mul(8);
  return uniforms.colors.sunlight.mul(disc.add(angle.mul(-42).exp().mul(1.1)));
}

export function stars(cloudNoise: Data3DTexture, direction: Vec3Node): Vec3Node {
  const place = direction.mul(STAR_CELLS).toVar();
  const luck = mx_cell_noise_float(place).toVar();
  const spot = smoothstep(0.08, 0.36, place.fract().sub(0.5).length()).oneMinus();
  const tint = mix(vec3(1, 0.8, 0.6), vec3(0.65, 0.8, 1), luck.mul(977).fract());
  const dust = texture3D(cloudNoise, direction.mul(0.4), 0).r;
  const band = direction
    .dot(vec3(0.5, 0.75, -0.43))
    .pow2()
    .mul(-16)
    .exp()
    .mul(dust.pow2())
    .toVar();
  const brightness = luck.pow(60).mul(1.8).add(luck.pow(6).mul(band).mul(0.9));
  return tint.mul(spot.mul(brightness)).add(vec3(0.035, 0.03, 0.06).mul(band.add(0.08)));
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
