// Layers the surfaces over each other, from the top down. A pixel pays only for the surfaces that may show in it.
import { float, If, smoothstep } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { type ChannelShare, SampleBlend, shadeChannels, sharpen, total } from './blending.js';
import { glow, lava, metal, plain } from './finishes.js';
import { grass, ore, prop, type SurfaceShader, sand, snow, soil } from './overlays.js';
import type { SplatChannel } from './palette.js';
import { type ShadingPoint, type SurfaceSample, weighted } from './shading-point.js';
import { readBeds, stone } from './stone.js';

interface Overlay {
  surface: SplatChannel['surface'];
  shade: SurfaceShader;
  /** True if two materials of this surface meet in a clean line, not a ragged one. */
  isBuilt?: boolean;
  /**
   * The steepest slope that holds the overlay, how much the crags change that slope, and what shows on steeper ground.
   */
  repose?: { degrees: number; crags: number; over: SplatChannel['surface'][] };
}

const OVERLAYS: Overlay[] = [
  { surface: 'prop', shade: prop },
  { surface: 'metal', shade: metal, isBuilt: true },
  { surface: 'plain', shade: plain, isBuilt: true },
  { surface: 'glow', shade: glow, isBuilt: true },
  { surface: 'lava', shade: lava },
  { surface: 'snow', shade: snow, repose: { degrees: 56, crags: 1, over: ['rock'] } },
  { surface: 'grass', shade: grass, repose: { degrees: 48, crags: 0.4, over: ['soil'] } },
  { surface: 'sand', shade: sand, repose: { degrees: 50, crags: 0.3, over: ['strata', 'rock'] } },
  { surface: 'soil', shade: soil, repose: { degrees: 49, crags: 0.5, over: ['rock'] } },
  { surface: 'ore', shade: ore },
];

// A margin says how surely a surface shows: it is zero at the border, and ±1 where the vertices leave no doubt.
/** How far a surface's own bumps move its border. */
const BORDER_ROUGHNESS = 0.45;
/** Half the width of a border. */
const EDGE = 0.07;
const MARGIN_PER_COSINE = 7;

export const isStone = ({ surface }: SplatChannel): boolean => surface === 'rock' || surface === 'strata';

/** The margin by which the ground is flat enough to hold an overlay. Grass also needs daylight and undug ground. */
function slopeMargin(
  point: ShadingPoint,
  { surface, repose }: Required<Pick<Overlay, 'surface' | 'repose'>>,
  ledges: Node<'float'>,
): Node<'float'> {
  const { flatness, vertexData, daylight, patches } = point;
  const cosine = Math.cos((repose.degrees * Math.PI) / 180);
  const bySlope = flatness.add(ledges.mul(repose.crags)).sub(cosine).mul(MARGIN_PER_COSINE);
  if (surface === 'grass')
    return bySlope.add(patches.tone.mul(0.7)).min(vertexData.dug.mul(-2.4).add(1)).min(daylight.sub(0.3).mul(5));
  // Ground that an edit has cut or built holds its material at any slope.
  return bySlope.add(vertexData.edited.mul(2 * MARGIN_PER_COSINE));
}

export function composeSurfaces(point: ShadingPoint, channels: SplatChannel[]): SurfaceSample {
  const { vertexData, crags, boulders, patches, normal, vertical, flatness } = point;
  const present = channels.map(
    (channel, index): ChannelShare => ({ channel, share: vertexData.shares[index].toVar() }),
  );
  const blend = new SampleBlend(present);
  const uncovered = float(1).toVar();
  // How much flatter the crags make the ground: snow lies on their ledges and in their gullies.
  const uphill = vertical.up.sub(normal.mul(flatness));
  const ledges = weighted([crags.slope.add(boulders.slope.mul(0.7)).dot(uphill), -0.42])
    .add(weighted([crags.height, -0.24], [boulders.height, -0.14]))
    .toVar();
  const ragged = weighted([ledges, 2.6], [patches.tone, 1.2]).clamp(-1, 1).toVar();
  // Distant borders are as sharp as the pixels allow. With no crags to break them up, they would show the triangles.
  const bare = point.rugged.max(point.projector.within(240)).oneMinus();
  const edge = ledges
    .fwidth()
    .mul(2)
    .add(bare.mul(0.5))
    .add(EDGE)
    .min(1 - BORDER_ROUGHNESS - 0.05)
    .toVar();

  let below = present;
  for (const overlay of OVERLAYS) {
    const own = below.filter(({ channel }) => channel.surface === overlay.surface);
    if (own.length === 0) continue;
    below = below.filter((each) => !own.includes(each));
    const share = total(own.map((each) => each.share)).toVar();
    const beneath = below;
    If(share.greaterThan(0).and(uncovered.greaterThan(0)), () => {
      const part = share.div(share.add(total(beneath.map((each) => each.share)))).toVar();
      // Noise moves a border only where the share is partial, so that no surface appears where it has none.
      const margin = part.mul(2).sub(1).toVar();
      if (overlay.repose) {
        margin.addAssign(ragged.mul(part.mul(part.oneMinus())).mul(2.6));
        const held = slopeMargin(point, { ...overlay, repose: overlay.repose }, ledges).toVar();
        margin.assign(margin.min(held));
        const [bared] = overlay.repose.over.flatMap((surface) =>
          beneath.filter(({ channel }) => channel.surface === surface && channel.color),
        );
        bared.share.addAssign(share.mul(smoothstep(0.2, 1, held).oneMinus()));
      }
      If(margin.add(edge).greaterThan(-BORDER_ROUGHNESS), () => {
        const chosen = overlay.isBuilt ? sharpen(own, float(0), float(0)) : sharpen(own, ragged, patches.height);
        const sample = shadeChannels(point, chosen, (color) => overlay.shade(point, color));
        const amount = smoothstep(-1, 1, margin.add(sample.height.clamp(-1, 1).mul(BORDER_ROUGHNESS)).div(edge))
          .mul(uncovered)
          .toVar();
        blend.add(sample, amount);
        uncovered.subAssign(amount);
      });
    });
  }

  If(uncovered.greaterThan(0), () => {
    const beds = readBeds(
      point,
      channels.some(({ surface }) => surface === 'strata'),
    );
    const chosen = sharpen(below, beds.tone.add(boulders.tone.mul(0.4)), beds.hue.add(boulders.height.mul(0.4)));
    const layered = total(
      chosen.filter(({ channel }) => channel.surface === 'strata').map(({ share }) => share),
    ).toVar();
    blend.add(
      shadeChannels(point, chosen, (color) => stone(point, color, layered, beds)),
      uncovered,
    );
  });
  return blend;
}
