// Blends the splat channels of one surface, and puts a game's own maps in place of the generated ones.
import { float, If, luminance, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { MapSet } from '../textures/supplied.js';
import { FINISHES, isGlowing } from './finishes.js';
import type { SplatChannel } from './palette.js';
import type { ShadingPoint, SurfaceSample } from './shading-point.js';

export interface ChannelShare {
  channel: SplatChannel;
  share: Node<'float'>;
}

/** A channel shows where it is within this share of the strongest, which makes a border a pixel or two wide. */
const BORDER = 0.15;
/** In radians. Steps of this angle give any two channels different mixes of the two noises. */
const GOLDEN_ANGLE = 2.39996;
/** At this many tiles from the camera, a game's maps have faded to the generated maps, in their average colour. */
const MAPS_REACH_TILES = 60;

export const total = (terms: Node<'float'>[]): Node<'float'> =>
  terms.length > 0 ? terms.reduce((sum, term) => sum.add(term)) : float(0);

/** Turns shares that fade across a cell into a ragged, sharp border. The noise scales them, so zero stays zero. */
export function sharpen(present: ChannelShare[], noise: Node<'float'>, otherNoise: Node<'float'>): ChannelShare[] {
  if (present.length === 1) return [{ channel: present[0].channel, share: float(1) }];
  const scores = present.map(({ share }, index) => {
    const turn = GOLDEN_ANGLE * index;
    return share
      .mul(
        noise
          .mul(Math.cos(turn))
          .add(otherNoise.mul(Math.sin(turn)))
          .clamp(-0.85, 0.85)
          .add(1),
      )
      .toVar();
  });
  const cutoff = scores
    .reduce<Node<'float'>>((most, score) => most.max(score), float(0))
    .mul(1 - BORDER)
    .toVar();
  const leads = scores.map((score) => score.sub(cutoff).max(0).toVar());
  const scale = total(leads).max(1e-12).reciprocal().toVar();
  return present.map(({ channel }, index) => ({ channel, share: leads[index].mul(scale) }));
}

function readMaps(point: ShadingPoint, { layer, size, average, colors, normals }: MapSet): SurfaceSample {
  const [albedo, slope] = [vec4(0).toVar(), vec3(0).toVar()];
  point.projector.project(size, { planes: point.planes }, ({ weight: root, read, lift }) => {
    // Colours do not average zero, so their weights must sum to 1.
    const weight = root.pow2();
    albedo.addAssign(read(colors, layer).mul(weight));
    const lean = read(normals, layer)
      .xy.mul(2)
      .sub(256 / 255)
      .toVar();
    slope.subAssign(lift(lean.mul(lean.dot(lean).oneMinus().max(0.04).inverseSqrt())).mul(weight));
  });
  // Large patches of light and dark hide the repetition of the tiles.
  const color = albedo.rgb.mul(point.patches.tone.add(point.boulders.tone).mul(0.2).add(1));
  const height = luminance(albedo.rgb)
    .div(luminance(vec3(average.r, average.g, average.b)).max(1e-3))
    .sub(1);
  return { color, slope, roughness: albedo.a, height };
}

/** A weighted sum of samples. Construct it outside the shader branches that add to it. */
export class SampleBlend implements SurfaceSample {
  readonly color = vec3(0).toVar();
  readonly slope = vec3(0).toVar();
  readonly roughness = float(0).toVar();
  readonly height = float(0).toVar();
  readonly metalness = float(0).toVar();
  readonly emission?: Node<'vec3'>;

  constructor(shares: ChannelShare[]) {
    if (shares.some(({ channel }) => isGlowing(channel))) this.emission = vec3(0).toVar();
  }

  add(sample: SurfaceSample, weight: Node<'float'>): void {
    for (const part of ['color', 'slope'] as const) this[part].addAssign(sample[part].mul(weight));
    if (sample.emission) this.emission?.addAssign(sample.emission.mul(weight));
    for (const part of ['roughness', 'height', 'metalness'] as const) {
      const value = sample[part];
      if (value) this[part].addAssign(value.mul(weight));
    }
  }
}

/** Shades channels whose shares sum to 1. `shade` gives the generated surface in a colour. */
export function shadeChannels(
  point: ShadingPoint,
  chosen: ChannelShare[],
  shade: (color: Node<'vec3'>) => SurfaceSample,
): SurfaceSample {
  const color = chosen
    .map(
      ({ channel: { color }, share }): Node<'vec3'> =>
        (color ? vec3(color.r, color.g, color.b) : point.vertexData.color).mul(share),
    )
    .reduce((sum, term) => sum.add(term))
    .toVar();
  if (!chosen.some(({ channel }) => channel.maps)) return shade(color);

  const blend = new SampleBlend(chosen);
  const rest = float(1).toVar();
  for (const {
    channel: { maps, surface },
    share,
  } of chosen) {
    if (!maps) continue;
    const weight = share.mul(point.projector.within(maps.size * MAPS_REACH_TILES)).toVar();
    rest.subAssign(weight);
    If(weight.greaterThan(0), () => {
      const sample = readMaps(point, maps);
      blend.add(FINISHES[surface]?.(point, sample) ?? sample, weight);
    });
  }
  If(rest.greaterThan(1e-3), () => blend.add(shade(color), rest));
  return blend;
}
