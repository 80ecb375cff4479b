import {
  context,
  float,
  highpModelViewMatrix,
  mix,
  normalGeometry,
  saturation,
  smoothstep,
  transformNormalToView,
  varying,
  vec3,
} from 'three/tsl';
import { MeshStandardNodeMaterial, type Node, type Texture } from 'three/webgpu';
import { checkObject, invalid } from '../../core/check.js';
import type { World } from '../../world/types.js';
import { type Detail, fromAbove, projectionShares, tiling, triplanar } from './projection.js';
import type { Skylight } from './skylight.js';
import { createPalette, type Ground, readGround, type Surface } from './surfaces.js';
import { createGrassTexture, createPatchTexture, createStoneTexture } from './textures.js';

export interface TerrainMaterialOptions {
  /** How to draw a material, by its name. Default: guessed from the name, and 'rock' if it gives no hint. */
  surfaces?: Record<string, Surface>;
  /** Darkens caves. */
  skylight?: Skylight;
}

/** The textures at several sizes, from the largest down. No size is a multiple of another, so their sum never repeats. */
interface Details {
  crags: Detail;
  boulders: Detail;
  stones: Detail;
  grit: Detail;
  regions: Detail;
  patches: Detail;
  tufts: Detail;
  blades: Detail;
}

interface Look {
  color: Node<'vec3'>;
  slope: Node<'vec3'>;
  roughness: Node<'float'>;
}

function sampleDetails([stone, patch, grass]: Texture[], normal: Node<'vec3'>): Details {
  const shares = projectionShares(normal);
  const regions = fromAbove(patch, tiling(1130));
  const patches = fromAbove(patch, tiling(97, regions));
  const crags = triplanar(stone, tiling(410), shares);
  const boulders = triplanar(stone, tiling(53, regions), shares);
  return {
    crags,
    boulders,
    stones: triplanar(stone, tiling(6.7, patches), shares),
    grit: triplanar(stone, tiling(1.3, patches), shares),
    regions,
    patches,
    tufts: fromAbove(patch, tiling(11.3, patches)),
    blades: fromAbove(grass, tiling(3.7, patches)),
  };
}

const weighted = (...terms: [Node<'float'>, number][]): Node<'float'> =>
  terms.map(([node, weight]): Node<'float'> => node.mul(weight)).reduce((sum, term) => sum.add(term));

function looksOf(ground: Ground, details: Details): Record<Surface, Look> {
  const { crags, boulders, stones, grit, regions, patches, tufts, blades } = details;
  // A prop or a fresh cut is too small and too new for the mountain's weathering.
  const weathered = ground.edited.mul(-0.7).add(1);
  const rockTone = weighted([crags.tone, 0.4], [boulders.tone, 0.4])
    .mul(weathered)
    .add(weighted([stones.tone, 0.4], [grit.tone, 0.25]));
  const rust = weighted([regions.tone, 0.9], [crags.height, 0.5], [boulders.height, 0.4]).mul(weathered);
  const dryness = weighted([regions.tone, 0.9], [patches.tone, 0.7], [tufts.tone, 0.45]).add(0.35).saturate();
  return {
    rock: {
      color: ground.rock.color.mul(rockTone.exp()).mul(vec3(0.14, 0.02, -0.12).mul(rust).add(1)),
      slope: crags.slope
        .mul(0.8)
        .add(boulders.slope.mul(0.8))
        .mul(weathered)
        .add(stones.slope.mul(0.6))
        .add(grit.slope.mul(0.25)),
      roughness: float(0.88),
    },
    soil: {
      color: saturation(ground.soil.color, stones.height.mul(-0.2).add(0.62).saturate()).mul(
        weighted([grit.tone, 0.6], [stones.tone, 0.4], [boulders.tone, 0.25]).exp(),
      ),
      slope: grit.slope.add(stones.slope).mul(0.5),
      roughness: float(1),
    },
    grass: {
      color: ground.grass.color
        .mul(mix(vec3(0.66, 0.7, 0.8), vec3(1.5, 1.05, 1.15), dryness))
        .mul(weighted([blades.tone, 0.8], [tufts.tone, 0.35], [patches.height, 0.15]).exp()),
      slope: blades.slope.mul(0.35).add(tufts.slope.mul(0.25)).add(patches.slope.mul(0.2)),
      roughness: float(1),
    },
    snow: {
      color: ground.snow.color.mul(stones.tone.mul(0.04).add(0.92)),
      slope: tufts.slope.mul(0.12).add(patches.slope.mul(0.16)).add(crags.slope.mul(0.2)),
      roughness: float(0.65),
    },
  };
}

/** Lays soil, grass and snow over the rock, wherever the vertices have them and the ground is flat enough to hold them. */
function cover(ground: Ground, details: Details, normal: Node<'vec3'>): Look {
  const { crags, boulders, stones, patches, tufts, blades } = details;
  const looks = looksOf(ground, details);
  const bumps = weighted([crags.height, 0.45], [boulders.height, 0.4], [stones.height, 0.2]).toVar();
  const fray = weighted([patches.tone, 0.3], [tufts.height, 0.25], [blades.height, 0.15]).add(bumps.mul(0.5)).toVar();
  const flatness = normal.y.sub(bumps.mul(0.2)).toVar();
  // Noise moves a border only where the share is partial, so that no surface appears where it has none.
  const frayed = (share: Node<'float'>): Node<'float'> =>
    smoothstep(0.4, 0.6, share.sub(fray.mul(share.mul(share.oneMinus()).mul(3))));

  const { soil, grass, snow, edited } = ground;
  // A dig leaves a hollow; grass that was built stands proud.
  const dug = edited.mul(ground.occlusion.mul(4).add(0.12));
  const layers: [Look, Node<'float'>][] = [
    [
      looks.soil,
      frayed(soil.share.add(grass.share)).mul(
        smoothstep(0.62, 0.72, flatness.add(soil.share.mul(0.15).add(edited.mul(2)))),
      ),
    ],
    [looks.grass, frayed(grass.share).mul(smoothstep(0.64, 0.72, flatness.sub(dug)))],
    [looks.snow, frayed(snow.share).mul(smoothstep(0.42, 0.58, flatness.add(edited.mul(2))))],
  ];
  return layers.reduce(
    (below, [above, amount]) => ({
      color: mix(below.color, above.color, amount),
      slope: mix(below.slope, above.slope, amount),
      roughness: mix(below.roughness, above.roughness, amount),
    }),
    looks.rock,
  );
}

/** A triplanar material for a `TerrainView` of `world`, with generated textures. Its `dispose` frees them too. */
export function createTerrainMaterial(world: World, options: TerrainMaterialOptions = {}): MeshStandardNodeMaterial {
  if (!Array.isArray(world?.materials)) throw invalid('world', 'the result of `await createWorld()`', world);
  const { surfaces = {}, skylight } = checkObject(options, 'options');
  const palette = createPalette(world.materials, surfaces);
  const textures = [createStoneTexture(), createPatchTexture(), createGrassTexture()];

  const normal = varying(normalGeometry).normalize().toVar();
  const ground = readGround(palette);
  const { color, slope, roughness } = cover(ground, sampleDetails(textures, normal), normal);
  const openness = ground.occlusion.oneMinus();

  const material = new MeshStandardNodeMaterial({ name: 'karst terrain' });
  // Occlusion dims direct light a little too, so that hollows read as hollows in a scene without shadows.
  material.colorNode = color.mul(openness.mul(0.5).add(0.5));
  material.aoNode = openness
    .mul(0.5)
    .add(0.5)
    .mul(skylight?.node ?? 1);
  material.roughnessNode = roughness;
  material.normalNode = transformNormalToView(normal.sub(slope.sub(normal.mul(slope.dot(normal))))).normalize();
  // The classic renderer has no `highPrecision` for the view to turn on, so the material asks for it.
  material.contextNode = context({ modelViewMatrix: highpModelViewMatrix });
  material.addEventListener('dispose', () => {
    for (const texture of [palette.texture, ...textures]) texture.dispose();
  });
  return material;
}
