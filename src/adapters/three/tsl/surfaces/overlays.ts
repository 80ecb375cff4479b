// The shaders for the surfaces that lie over the rock. Each takes its material's colour and varies it.
import { float, luminance, mix, smoothstep, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { type ShadingPoint, type SurfaceSample, weighted } from './shading-point.js';

export type SurfaceShader = (point: ShadingPoint, color: Node<'vec3'>) => SurfaceSample;

/** Factors for the colour of grass. With the standard green, they give dark green, straw and bare earth. */
const [LUSH, DRY, WORN] = [vec3(0.76, 0.68, 1.1), vec3(1.65, 1, 2.05), vec3(1.25, 0.62, 1.55)];

export const grass: SurfaceShader = (point, color) => {
  const { regions, patches, crags, boulders, flatness } = point;
  // Grass lies only on ground that faces up.
  const planes = point.inputs.center ? point.planes : point.levelPlanes;
  const tussocks = point.detail('lumps', 15.1, planes);
  const blades = point.detail('blades', 1.9, planes);
  const dryness = weighted([regions.tone, 0.7], [patches.tone, 0.75], [tussocks.height, 0.3], [blades.tone, 0.3])
    .add(weighted([crags.height, 0.3], [flatness.oneMinus(), 0.8]))
    .add(0.33)
    .saturate();
  // Clumps of rank growth are dark, and keep a meadow uneven beyond the reach of any scattered grass.
  const rank = smoothstep(0.1, 0.55, weighted([tussocks.tone, -0.8], [patches.tone, -0.6]));
  const worn = smoothstep(0.42, 0.8, weighted([tussocks.height, 0.55], [patches.height, 0.75], [blades.height, -0.4]));
  const tone = weighted(
    [blades.tone, 0.95],
    [tussocks.tone, 0.45],
    [patches.height, 0.15],
    [boulders.tone, 0.2],
    [rank, -0.24],
    // From above one sees down between the blades, and from afar only their lit tips.
    [point.projector.within(point.inputs.isLow ? 22 : 50), -0.42],
  );
  return {
    color: color.mul(mix(mix(LUSH, DRY, dryness), WORN, worn.mul(0.8))).mul(tone.exp()),
    slope: blades.slope
      .mul(0.45)
      .add(tussocks.slope.mul(0.4))
      .add(patches.slope.mul(0.2))
      .add(crags.slope.add(boulders.slope).mul(0.22)),
    roughness: float(1),
    height: weighted([blades.height, 0.8], [tussocks.tone, 1]),
  };
};

export const soil: SurfaceShader = (point, color) => {
  const { patches, boulders } = point;
  const cobbles = point.detail('pebbles', 8.3);
  const pebbles = point.detail('pebbles', 2.3);
  const onCobble = smoothstep(0.4, 0.75, cobbles.height).toVar();
  const stony = smoothstep(0.4, 0.75, pebbles.height).max(onCobble).toVar();
  const fine = onCobble.mul(-0.75).add(1).toVar();
  const tone = weighted([pebbles.tone.mul(fine), 0.7], [cobbles.tone, 0.45], [patches.tone, 0.3], [boulders.tone, 0.3]);
  return {
    color: mix(color, vec3(luminance(color)).add(color.mul(0.4)), stony.mul(0.55).add(0.25)).mul(tone.exp()),
    slope: pebbles.slope.mul(fine).add(cobbles.slope).mul(0.6).add(boulders.slope.mul(0.3)),
    roughness: stony.mul(-0.25).add(1),
    height: weighted([cobbles.tone, 0.7], [pebbles.tone, 0.5], [stony, 0.5]),
  };
};

export const sand: SurfaceShader = (point, color) => {
  const { patches, regions, flatness, vertexData } = point;
  const drifts = point.detail('lumps', 15.1);
  const ripples = point.detail('ripples', 4.7);
  const dunes = point.detail('ripples', 431);
  const rippled = smoothstep(0.7, 0.95, flatness)
    .mul(vertexData.edited.oneMinus())
    .mul(weighted([patches.height, 0.9], [drifts.height, 0.5]).add(0.6).saturate());
  const tone = weighted(
    [ripples.tone, 0.16],
    [drifts.tone, 0.08],
    [patches.tone, 0.2],
    [regions.tone, 0.3],
    [dunes.height, 0.04],
  );
  return {
    color: color.mul(vec3(0.8, 1, 1.25).mul(tone.sub(0.08)).exp()),
    slope: ripples.slope
      .mul(rippled.mul(0.6))
      .add(drifts.slope.mul(0.1))
      .add(patches.slope.mul(0.13))
      .add(
        dunes.slope.mul(
          weighted([regions.height, 0.8], [patches.height, 0.4])
            .add(0.2)
            .saturate()
            .mul(point.projector.within(120).oneMinus())
            .mul(0.3),
        ),
      ),
    roughness: float(0.92),
    height: weighted([drifts.tone, 0.7], [ripples.height, 0.3]),
  };
};

export const snow: SurfaceShader = (point, color) => {
  const { patches, regions, crags, boulders, projector } = point;
  const drifts = point.detail('lumps', 8.3);
  const carved = point.detail('ripples', 19.3);
  const far = projector.within(500).oneMinus();
  return {
    color: color.mul(drifts.tone.mul(0.04).add(0.9)),
    slope: drifts.slope
      .mul(0.24)
      .add(carved.slope.mul(weighted([patches.height, 0.7], [drifts.height, 0.8]).add(0.1).saturate().mul(0.4)))
      .add(patches.slope.add(regions.slope).mul(0.13))
      .add(crags.slope.mul(0.5).add(boulders.slope.mul(0.25)).mul(far)),
    roughness: drifts.tone.mul(0.2).add(0.62),
    height: weighted([drifts.height, 0.7], [drifts.tone, 0.4]),
  };
};

/** Each face of a crystal is flat and smooth, so a few at a time throw a lamp's light back. */
export const ore: SurfaceShader = (point, color) => {
  const slabs = point.detail('slabs', 4.3);
  const crystals = point.detail('crystals', 3.1);
  const vein = smoothstep(-0.06, 0.06, crystals.height).toVar();
  const matrix = color.mul(slabs.tone.mul(0.7).exp().mul(0.17));
  return {
    color: mix(matrix, color.mul(crystals.tone.mul(0.6).exp().mul(1.25)), vein),
    slope: mix(slabs.slope.mul(0.7), crystals.slope.mul(1.2), vein),
    // Further off, a pixel holds many faces.
    roughness: mix(0.8, point.projector.within(40).mul(-0.3).add(0.6), vein),
    height: crystals.height.mul(1.5),
    metalness: vein.mul(0.55),
  };
};

/** A faint grain, and nothing that would change the colour. */
export const prop: SurfaceShader = (point, color) => {
  const grain = point.detail('lumps', 2.9);
  return {
    color: color.mul(grain.tone.mul(0.1).add(1)),
    slope: grain.slope.mul(0.1),
    roughness: float(0.75),
    height: float(0),
  };
};
