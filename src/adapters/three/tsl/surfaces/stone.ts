// The shader for bare rock, plain or in strata.
import { float, If, mix, smoothstep, texture, vec2, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { DetailSample } from './projection.js';
import { type ShadingPoint, type SurfaceSample, weighted } from './shading-point.js';

/** The scales at which the strata texture is laid on: its height, and how far away it shows, in metres. */
const COLUMNS = [
  { metres: 331, reach: Infinity },
  { metres: 29, reach: 260 },
];
/** The colour of lichen, in linear RGB. */
const LICHEN = vec3(0.3, 0.32, 0.2);

const NO_DETAIL: DetailSample = { slope: vec3(0), height: float(0), tone: float(0) };

export interface Beds {
  slope: Node<'float'>;
  hue: Node<'float'>;
  tone: Node<'float'>;
}

/** Beds depend on the height alone, so mip levels keep them sharp at any distance, and free of aliasing. */
export function readBeds(
  { projector, vertical, regions, patches, boulders, inputs }: ShadingPoint,
  hasStrata: boolean,
): Beds {
  const sag = weighted([regions.height, 6], [patches.height, 0.15], [boulders.height, 0.35]).toVar();
  const [across, down] = projector.steps.map((step) => step.dot(vertical.up));
  /** Log 2 of a pixel's height in metres. */
  const pixel = vec2(across, down).lengthSq().max(1e-12).log2().mul(0.5).toVar();
  const sum = vec4(0).toVar();
  for (const { metres, reach } of COLUMNS.slice(0, hasStrata ? undefined : 1)) {
    const add = (strength: Node<'float'>): void => {
      const along = vertical
        .height((height) => height % metres)
        .add(sag)
        .div(metres);
      const texel = texture(inputs.beds, vec2(along, 0.5), pixel.add(Math.log2(inputs.beds.width / metres)));
      sum.addAssign(texel.mul(2).sub(1).mul(strength));
    };
    if (reach === Infinity) add(float(1));
    else If(projector.distance.lessThan(reach), () => add(projector.within(reach).mul(0.7)));
  }
  return { slope: sum.x, hue: sum.y, tone: sum.w };
}

/** Water stains, from 0 to 1. They are projected from above, and so run down a cliff in streaks. */
function stains(point: ShadingPoint, steep: Node<'float'>): Node<'float'> {
  const { projector, vertical, levelPlanes, crags, boulders } = point;
  const strength = steep.mul(projector.within(1500)).toVar();
  const streaks = projector.detail('lumps', 101, { planes: levelPlanes, point: vertical.foot, strength });
  return smoothstep(0, 0.7, streaks.tone.add(weighted([crags.height, -0.5], [boulders.height, -0.35]).mul(strength)));
}

/** `layered` is 1 for strata, and 0 for rock. */
export function stone(point: ShadingPoint, color: Node<'vec3'>, layered: Node<'float'>, beds: Beds): SurfaceSample {
  const { crags, boulders, regions, patches, vertexData, flatness, projector, vertical, daylight, inputs } = point;
  const slabs = point.detail('slabs', 24.7);
  const chips = point.detail('slabs', 4.3);
  const grain = inputs.isLow ? NO_DETAIL : point.detail('slabs', 0.79);
  const steep = smoothstep(0.35, 0.85, flatness.abs()).oneMinus().toVar();
  // A fresh cut and the wall of a cave have seen no weather.
  const weathered = vertexData.dug
    .oneMinus()
    .mul(smoothstep(0.1, 0.6, daylight))
    .toVar();
  const craggy = layered.mul(-0.66).add(1).toVar();
  const bedded = layered
    .mul(0.8)
    .add(0.2)
    .mul(smoothstep(0.8, 1, flatness.abs()).mul(-0.65).add(1))
    .toVar();

  // Close up, the mesh has the large shapes itself.
  const near = projector.within(150).toVar();
  const broad = weighted([crags.tone, 0.6], [boulders.tone, 0.65]).sub(0.22).mul(near.mul(-0.55).add(1));
  const tone = weighted([slabs.tone, 0.62], [chips.tone, 0.62], [grain.tone, 0.4])
    .add(broad)
    .mul(craggy)
    .add(beds.tone.mul(bedded).mul(0.85));
  const rust = weighted([regions.tone, 0.5], [crags.height, 0.4], [boulders.height, 0.5], [slabs.height, 0.45])
    .mul(craggy)
    .add(beds.hue.mul(bedded).mul(1.6))
    .sub(layered.mul(0.4));
  const bare = color.mul(vec3(0.13, 0, -0.16).mul(rust).add(tone).exp()).toVar();
  if (!inputs.isLow) bare.mulAssign(stains(point, steep).mul(weathered).mul(-0.38).add(1));

  const growth = weighted([patches.tone, 0.5], [slabs.height, 0.4], [chips.tone, 0.55], [flatness, 0.12]);
  const lichen = smoothstep(0.36, 0.5, growth).mul(weathered).mul(layered.oneMinus()).mul(0.55);
  const slope = crags.slope
    .mul(projector.within(900).mul(-1.05).add(1.2))
    .add(boulders.slope.mul(near.mul(-0.65).add(0.95)))
    .add(slabs.slope.mul(projector.within(15).mul(-0.4).add(1)))
    .add(chips.slope.mul(0.9))
    .add(grain.slope.mul(0.35))
    .mul(craggy)
    .add(vertical.up.mul(beds.slope.mul(bedded).mul(0.9)));
  return {
    color: mix(bare, LICHEN, lichen),
    slope,
    roughness: chips.tone.mul(-0.15).add(0.82),
    height: chips.height,
  };
}
