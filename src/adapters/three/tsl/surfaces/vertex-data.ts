// Reads a chunk's vertex attributes, and interpolates them for a pixel.
import { attribute, int, ivec2, sRGBTransferOETF, step, textureLoad, varying, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { SplatPalette } from './palette.js';

/** In sRGB, summed over the channels: a vertex that is further than this from its material has a colour of its own. */
const OWN_COLOR = 0.8 / 255;
const PARTS = ['x', 'y', 'z', 'w'] as const;

export interface VertexData {
  /** The weight of each splat channel. They sum to 1. */
  shares: Node<'float'>[];
  /** The vertex colour, for the channels that have no colour of their own. */
  color: Node<'vec3'>;
  occlusion: Node<'float'>;
  edited: Node<'float'>;
  /** As `edited`, but not where the material was built or painted. */
  dug: Node<'float'>;
}

/** Materials become shares before they are interpolated, since halfway between two indices lies an unrelated third. */
function atVertex({ channels, texture, hasFormerColors }: SplatPalette): {
  shares: Node<'vec4'>[];
  color: Node<'vec4'>;
  flags: Node<'vec3'>;
} {
  const shading = attribute<'vec4'>('shading', 'vec4');
  const color = attribute<'vec4'>('color', 'vec4').rgb;
  const entry = (index: Node<'float'>, row = 0): Node<'vec4'> => textureLoad(texture, ivec2(int(index.add(0.5)), row));
  const mainIndex = attribute<'float'>('materialIndex', 'float');
  const [main, sRGB] = [entry(mainIndex), sRGBTransferOETF(color) as Node<'vec3'>];
  const hasColorOf = ({ rgb }: Node<'vec4'>): Node<'float'> => {
    const difference = sRGB.sub(rgb).abs();
    return step(difference.x.add(difference.y).add(difference.z), OWN_COLOR);
  };
  const isPlain = hasFormerColors ? hasColorOf(main).max(hasColorOf(entry(mainIndex, 1))) : hasColorOf(main);
  const [mainChannel, secondChannel] = [main.a.mul(isPlain), entry(shading.x.mul(255)).a].map((channel) =>
    channel.mul(255),
  );
  // A second material whose channel has no colour is left out, because the vertex holds only the main one's colour.
  const colorless = channels.flatMap((channel, index) => (channel.color ? [] : [index]));
  const isColorless = (channel: Node<'float'>): Node<'float'> =>
    colorless.map((index): Node<'float'> => step(channel.sub(index).abs(), 0.5)).reduce((sum, term) => sum.add(term));
  const secondShare = shading.y.mul(isPlain).mul(isColorless(secondChannel).oneMinus());

  const shares = Array.from({ length: Math.ceil(channels.length / 4) }, (_, group) => {
    const matches = (channel: Node<'float'>): Node<'vec4'> =>
      vec4(0, 1, 2, 3)
        .add(4 * group)
        .sub(channel)
        .abs()
        .oneMinus()
        .max(0)
        .round();
    return matches(mainChannel).mul(secondShare.oneMinus()).add(matches(secondChannel).mul(secondShare));
  });
  return {
    shares,
    color: vec4(color, 1).mul(isColorless(mainChannel)),
    flags: vec3(shading.zw, step(254.5 / 255, shading.w)),
  };
}

/** Call this outside any shader function, and call its result inside one. */
export function vertexDataReader(palette: SplatPalette): () => VertexData {
  const vertex = atVertex(palette);
  const [groups, color, flags] = [
    vertex.shares.map((four) => varying(four)),
    varying(vertex.color),
    varying(vertex.flags),
  ];
  return () => {
    // Multisampling evaluates a small triangle outside its edges, where a share can be negative and would sparkle.
    const clamped = groups.map((four) => four.saturate().toVar());
    return {
      shares: palette.channels.map((_, index) => clamped[index >> 2][PARTS[index & 3]]),
      color: color.rgb.div(color.a.max(1e-4)).saturate().toVar(),
      occlusion: flags.x.saturate().toVar(),
      edited: flags.y.saturate().toVar(),
      dug: flags.z.saturate().toVar(),
    };
  };
}
