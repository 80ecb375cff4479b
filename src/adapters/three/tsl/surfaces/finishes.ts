// The shaders for plain, metal and glowing surfaces. They read the maps of the natural ones, so they need no others.
import { float, mix, smoothstep, transformNormalToView, vec3 } from 'three/tsl';
import type { SurfaceShader } from './overlays.js';
import type { SplatChannel } from './palette.js';
import { type ShadingPoint, type SurfaceSample, weighted } from './shading-point.js';

/** Under 1, because with no environment map only the diffuse part of a metal takes ambient light. */
const METALNESS = 0.6;
/** The share of its colour that a glowing surface reflects. Daylight would otherwise wash the glow out. */
const GLOW_ALBEDO = 0.15;
/** The colour of cooled lava, in linear RGB. */
const CRUST = vec3(0.035, 0.03, 0.03);

/** Cloudy, with fine pores, as cast concrete is. */
export const plain: SurfaceShader = (point, color) => {
  const clouds = point.detail('lumps', 15.1);
  const pores = point.detail('pebbles', 0.83);
  const tone = weighted([clouds.tone, 0.16], [pores.tone, 0.12], [point.patches.tone, 0.08]);
  return {
    color: color.mul(tone.exp()),
    slope: pores.slope.mul(0.07).add(clouds.slope.mul(0.02)),
    roughness: clouds.tone.mul(0.1).add(0.8),
    height: float(0),
  };
};

/** Shades a sample as if it mirrored a bright sky over dark ground, which is how the eye tells metal from paint. */
function mirroring({ vertical, viewNormal, towardEye }: ShadingPoint, sample: SurfaceSample): SurfaceSample {
  const mirrored = towardEye.negate().reflect(viewNormal);
  // A bump turns the mirrored ray by twice its slope.
  const rise = mirrored.dot(transformNormalToView(vertical.up)).sub(sample.slope.dot(vertical.up).mul(2)).toVar();
  const ground = smoothstep(-0.9, 0, rise).mul(-0.4).add(0.9);
  const sky = smoothstep(0.05, 0.7, rise).mul(-1.1).add(1.8);
  // Bands that slide as the eye moves stand for the things around, and keep a flat wall from looking painted.
  const bands = mirrored
    .dot(transformNormalToView(vec3(1, 0, 0.6)))
    .mul(9)
    .add(rise.mul(4))
    .add(sample.slope.x.mul(20))
    .sin()
    .mul(0.22)
    .add(1);
  const color = sample.color.mul(mix(ground, sky, smoothstep(-0.2, 0.1, rise)).mul(bands));
  return { ...sample, color, metalness: float(METALNESS) };
}

/** Rolled sheet: slightly uneven, and duller in patches. */
export const metal: SurfaceShader = (point, color) => {
  const dents = point.detail('lumps', 19.3);
  const scuffs = point.detail('blades', 2.9);
  return mirroring(point, {
    color: color.mul(weighted([dents.tone, 0.12], [scuffs.tone, 0.07]).exp()),
    slope: dents.slope.mul(0.014).add(scuffs.slope.mul(0.01)),
    roughness: weighted([dents.tone, 0.1], [scuffs.tone, 0.08]).add(0.34),
    height: float(0),
  });
};

const emitting = (_: ShadingPoint, sample: SurfaceSample): SurfaceSample => ({
  ...sample,
  color: sample.color.mul(GLOW_ALBEDO),
  emission: sample.color,
});

/** An even light, a little dimmer on faces that are seen at a slant, so that shapes still show in the dark. */
export const glow: SurfaceShader = (point, color) => {
  const clouds = point.detail('lumps', 8.3);
  const facing = point.viewNormal.dot(point.towardEye).abs();
  return emitting(point, {
    color: color.mul(clouds.tone.mul(0.25).exp()).mul(facing.mul(0.5).add(0.6)),
    slope: vec3(0),
    roughness: float(0.6),
    height: float(0),
  });
};

/** Plates of dark crust, with the melt in the cracks between them and in open pools. */
export const lava: SurfaceShader = (point, color) => {
  const pools = point.detail('lumps', 47);
  const plates = point.detail('lumps', 13.3);
  const clinker = point.detail('slabs', 3.1);
  // The lines along which a smooth height is zero wind and close, as cracks do.
  const toCrack = plates.height.add(clinker.height.mul(0.12)).abs().min(pools.height.abs().mul(1.6)).toVar();
  const heat = weighted([toCrack, -4.2], [pools.tone, 0.5], [point.patches.height, 0.8], [clinker.tone, -0.25]).add(
    0.7,
  );
  // Where the cracks are too small to see, their light is spread evenly.
  const molten = mix(0.55, smoothstep(-0.25, 1.35, heat), point.projector.within(120)).toVar();
  // The hottest parts gain in the weaker channels, which takes red through orange to yellow.
  const melt = color.mul(molten.pow2().mul(1.6).add(0.008)).add(color.sqrt().mul(molten.pow4().pow2().mul(0.9)));
  return {
    color: CRUST.mul(clinker.tone.mul(0.8).exp()),
    slope: clinker.slope.mul(0.8).add(plates.slope.mul(0.3)).mul(molten.oneMinus()),
    roughness: float(0.8),
    height: clinker.height,
    emission: melt,
  };
};

/** What a surface does to a game's own maps, which say nothing of metal or light. */
export const FINISHES: Partial<Record<SplatChannel['surface'], typeof emitting>> = {
  metal: mirroring,
  glow: emitting,
  lava: emitting,
};

export const isGlowing = ({ surface }: SplatChannel): boolean => FINISHES[surface] === emitting;
