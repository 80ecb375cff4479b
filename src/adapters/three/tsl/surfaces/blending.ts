// Chooses among the coats of one surface, and puts a game's own maps in place of the generated look.
import { float, If, luminance, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { MapSet } from '../textures/supplied.js';
import type { Coat } from './palette.js';
import type { Look, Site } from './shading-point.js';

export interface Presence {
  coat: Coat;
  share: Node<'float'>;
}

/** A coat shows where it is within this share of the strongest. That is a pixel or two of a cell. */
const BORDER = 0.15;
/** In radians. It gives any two coats different mixes of the two noises. */
const GOLDEN_ANGLE = 2.39996;
/** This many tiles away, a game's maps have given way to the generated look in their average colour. */
const MAPS_REACH_TILES = 60;

export const total = (terms: Node<'float'>[]): Node<'float'> =>
  terms.length > 0 ? terms.reduce((sum, term) => sum.add(term)) : float(0);

/** Turns shares that fade across a cell into a ragged, sharp border. The noise scales them, so zero stays zero. */
export function sharpen(present: Presence[], noise: Node<'float'>, otherNoise: Node<'float'>): Presence[] {
  if (present.length === 1) return [{ coat: present[0].coat, share: float(1) }];
  const bids = present.map(({ share }, index) => {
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
  const bar = bids
    .reduce<Node<'float'>>((most, bid) => most.max(bid), float(0))
    .mul(1 - BORDER)
    .toVar();
  const leads = bids.map((bid) => bid.sub(bar).max(0).toVar());
  const scale = total(leads).max(1e-12).reciprocal().toVar();
  return present.map(({ coat }, index) => ({ coat, share: leads[index].mul(scale) }));
}

function readMaps(site: Site, { layer, size, average, colors, normals }: MapSet): Look {
  const [albedo, slope] = [vec4(0).toVar(), vec3(0).toVar()];
  site.projector.project(size, { planes: site.planes }, ({ weight: root, read, lift }) => {
    // Colours do not average zero, so their weights must sum to 1.
    const weight = root.pow2();
    albedo.addAssign(read(colors, layer).mul(weight));
    const lean = read(normals, layer)
      .xy.mul(2)
      .sub(256 / 255)
      .toVar();
    slope.subAssign(lift(lean.mul(lean.dot(lean).oneMinus().max(0.04).inverseSqrt())).mul(weight));
  });
  // The eye finds the tiles less easily under large patches of light and dark.
  const color = albedo.rgb.mul(site.patches.tone.add(site.boulders.tone).mul(0.2).add(1));
  const height = luminance(albedo.rgb)
    .div(luminance(vec3(average.r, average.g, average.b)).max(1e-3))
    .sub(1);
  return { color, slope, roughness: albedo.a, height };
}

/** Adds up looks, each with a weight. Make it outside the branches that add to it. */
export class Blend implements Look {
  readonly color = vec3(0).toVar();
  readonly slope = vec3(0).toVar();
  readonly roughness = float(0).toVar();
  readonly height = float(0).toVar();
  readonly metalness = float(0).toVar();

  add(look: Look, weight: Node<'float'>): void {
    for (const part of ['color', 'slope'] as const) this[part].addAssign(look[part].mul(weight));
    for (const part of ['roughness', 'height', 'metalness'] as const) {
      const value = look[part];
      if (value) this[part].addAssign(value.mul(weight));
    }
  }
}

/** `chosen` has shares that sum to 1. `paint` gives the generated look in a colour. */
export function dress(site: Site, chosen: Presence[], paint: (color: Node<'vec3'>) => Look): Look {
  const color = chosen
    .map(
      ({ coat: { color }, share }): Node<'vec3'> =>
        (color ? vec3(color.r, color.g, color.b) : site.ground.color).mul(share),
    )
    .reduce((sum, term) => sum.add(term))
    .toVar();
  if (!chosen.some(({ coat }) => coat.maps)) return paint(color);

  const blend = new Blend();
  const rest = float(1).toVar();
  for (const {
    coat: { maps },
    share,
  } of chosen) {
    if (!maps) continue;
    const weight = share.mul(site.projector.within(maps.size * MAPS_REACH_TILES)).toVar();
    rest.subAssign(weight);
    If(weight.greaterThan(0), () => blend.add(readMaps(site, maps), weight));
  }
  If(rest.greaterThan(1e-3), () => blend.add(paint(color), rest));
  return blend;
}
