// Lays the surfaces over each other, from the top down. A pixel pays only for those that may show in it.
import { float, If, smoothstep } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { Blend, dress, type Presence, sharpen, total } from './blending.js';
import { grass, ore, type Painter, prop, sand, snow, soil } from './overlays.js';
import type { Coat } from './palette.js';
import { type Look, type Site, weighted } from './shading-point.js';
import { readBeds, stone } from './stone.js';

interface Cover {
  surface: Coat['surface'];
  paint: Painter;
  /** The steepest slope that it lies on, in degrees; how much the crags tilt that slope; and what shows instead. */
  repose?: { degrees: number; crags: number; over: Coat['surface'][] };
}

const COVERS: Cover[] = [
  { surface: 'prop', paint: prop },
  { surface: 'snow', paint: snow, repose: { degrees: 56, crags: 1, over: ['rock'] } },
  { surface: 'grass', paint: grass, repose: { degrees: 48, crags: 0.4, over: ['soil'] } },
  { surface: 'sand', paint: sand, repose: { degrees: 50, crags: 0.3, over: ['strata', 'rock'] } },
  { surface: 'soil', paint: soil, repose: { degrees: 49, crags: 0.5, over: ['rock'] } },
  { surface: 'ore', paint: ore },
];

// A margin says how surely a surface shows: it is zero at the border, and ±1 where the vertices leave no doubt.
/** How far a surface's own bumps move its border. */
const FRAY = 0.45;
/** Half the width of a border. */
const EDGE = 0.07;
const MARGIN_PER_COSINE = 7;

export const isStone = ({ surface }: Coat): boolean => surface === 'rock' || surface === 'strata';

/** The margin by which the ground holds a cover. */
function holding(site: Site, { surface, repose }: Required<Cover>, ledges: Node<'float'>): Node<'float'> {
  const { flatness, ground, daylight, patches } = site;
  const cosine = Math.cos((repose.degrees * Math.PI) / 180);
  const bySlope = flatness.add(ledges.mul(repose.crags)).sub(cosine).mul(MARGIN_PER_COSINE);
  if (surface === 'grass')
    return bySlope.add(patches.tone.mul(0.7)).min(ground.dug.mul(-2.4).add(1)).min(daylight.sub(0.3).mul(5));
  // What an edit cut or built stands at any slope.
  return bySlope.add(ground.edited.mul(2 * MARGIN_PER_COSINE));
}

export function layer(site: Site, coats: Coat[]): Look {
  const { ground, crags, boulders, patches, normal, vertical, flatness } = site;
  const present = coats.map((coat, index): Presence => ({ coat, share: ground.shares[index].toVar() }));
  const blend = new Blend();
  const uncovered = float(1).toVar();
  // How much flatter the crags make the ground: snow lies on their ledges and in their gullies.
  const uphill = vertical.up.sub(normal.mul(flatness));
  const ledges = weighted([crags.slope.add(boulders.slope.mul(0.7)).dot(uphill), -0.42])
    .add(weighted([crags.height, -0.24], [boulders.height, -0.14]))
    .toVar();
  const ragged = weighted([ledges, 2.6], [patches.tone, 1.2]).clamp(-1, 1).toVar();
  // Distant borders are as sharp as the pixels allow. With no crags to break them up, they would show the triangles.
  const bare = site.rugged.max(site.projector.within(240)).oneMinus();
  const edge = ledges
    .fwidth()
    .mul(2)
    .add(bare.mul(0.5))
    .add(EDGE)
    .min(1 - FRAY - 0.05)
    .toVar();

  let below = present;
  for (const cover of COVERS) {
    const own = below.filter(({ coat }) => coat.surface === cover.surface);
    if (own.length === 0) continue;
    below = below.filter((each) => !own.includes(each));
    const share = total(own.map((each) => each.share)).toVar();
    const beneath = below;
    If(share.greaterThan(0).and(uncovered.greaterThan(0)), () => {
      const part = share.div(share.add(total(beneath.map((each) => each.share)))).toVar();
      // Noise moves a border only where the share is partial, so that no surface appears where it has none.
      const margin = part.mul(2).sub(1).toVar();
      if (cover.repose) {
        margin.addAssign(ragged.mul(part.mul(part.oneMinus())).mul(2.6));
        const held = holding(site, { ...cover, repose: cover.repose }, ledges).toVar();
        margin.assign(margin.min(held));
        const [bared] = cover.repose.over.flatMap((surface) =>
          beneath.filter(({ coat }) => coat.surface === surface && coat.color),
        );
        bared.share.addAssign(share.mul(smoothstep(0.2, 1, held).oneMinus()));
      }
      If(margin.add(edge).greaterThan(-FRAY), () => {
        const look = dress(site, sharpen(own, ragged, patches.height), (color) => cover.paint(site, color));
        const amount = smoothstep(-1, 1, margin.add(look.height.clamp(-1, 1).mul(FRAY)).div(edge))
          .mul(uncovered)
          .toVar();
        blend.add(look, amount);
        uncovered.subAssign(amount);
      });
    });
  }

  If(uncovered.greaterThan(0), () => {
    const beds = readBeds(
      site,
      coats.some(({ surface }) => surface === 'strata'),
    );
    const chosen = sharpen(below, beds.tone.add(boulders.tone.mul(0.4)), beds.hue.add(boulders.height.mul(0.4)));
    const layered = total(chosen.filter(({ coat }) => coat.surface === 'strata').map(({ share }) => share)).toVar();
    blend.add(
      dress(site, chosen, (color) => stone(site, color, layered, beds)),
      uncovered,
    );
  });
  return blend;
}
