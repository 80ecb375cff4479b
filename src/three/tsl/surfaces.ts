// A world has up to 256 materials; each is drawn as one of four surfaces, in its own colour.
import { Color, DataTexture } from 'three';
import { attribute, int, ivec2, sRGBTransferEOTF, step, textureLoad, varying, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { checkChoice, checkObject } from '../../core/check.js';
import type { Material } from '../../field/terrain.js';

const SURFACES = ['rock', 'soil', 'grass', 'snow'] as const;
export type Surface = (typeof SURFACES)[number];

const NAME_HINTS: [RegExp, Surface][] = [
  [/stone|rock/i, 'rock'],
  [/grass|moss|turf|meadow/i, 'grass'],
  [/snow|\bice\b/i, 'snow'],
  [/soil|dirt|earth|mud|sand|clay|gravel/i, 'soil'],
];
/** For the rock and soil that slopes lay bare, in a world that has no such material. */
const STAND_IN_COLORS: Record<Surface, number> = { rock: 0x7d7770, soil: 0x6b5138, grass: 0x5c7a35, snow: 0xf0f4f8 };
/** Every vertex has this share of every surface, so that each has a colour everywhere. */
const TRACE = 0.002;

export interface Palette {
  /** One texel for each material: its sRGB colour, and the index of its surface. */
  texture: DataTexture;
  /** Of the first material that is drawn as each surface. */
  colors: Color[];
}

export function createPalette(materials: readonly Material[], chosen: Record<string, Surface>): Palette {
  const names = materials.map(({ name }) => name);
  const byName = new Map(Object.entries(checkObject(chosen, 'surfaces')));
  for (const [name, surface] of byName) {
    checkChoice(name, 'A key of surfaces', names);
    checkChoice(surface, `surfaces.${name}`, SURFACES);
  }
  const surfaces = names.map((name) => byName.get(name) ?? NAME_HINTS.find(([hint]) => hint.test(name))?.[1] ?? 'rock');

  const texels = new Uint8Array(256 * 4);
  for (const [index, { color }] of materials.entries()) {
    texels.set([color >> 16, color >> 8, color, SURFACES.indexOf(surfaces[index])], index * 4);
  }
  const texture = new DataTexture(texels, 256, 1);
  texture.needsUpdate = true;
  const colors = SURFACES.map((kind) => new Color(materials[surfaces.indexOf(kind)]?.color ?? STAND_IN_COLORS[kind]));
  return { texture, colors };
}

export interface Ground extends Record<Surface, { color: Node<'vec3'>; share: Node<'float'> }> {
  occlusion: Node<'float'>;
  edited: Node<'float'>;
}

const toLinear = (color: Node<'vec3'>): Node<'vec3'> => sRGBTransferEOTF(color) as Node<'vec3'>;

/**
 * What the chunk's vertices say of the ground at a pixel. Materials become shares of surfaces before they are
 * interpolated, since halfway between two material indices lies an unrelated third.
 */
export function readGround(palette: Palette): Ground {
  const shading = attribute<'vec4'>('shading', 'vec4');
  const entry = (index: Node<'float'>): Node<'vec4'> => textureLoad(palette.texture, ivec2(int(index.add(0.5)), 0));
  const main = entry(attribute<'float'>('materialIndex', 'float')).toVar();
  const second = entry(shading.x.mul(255)).toVar();
  // Where a prop brought its own colours, the vertex differs from its main material.
  const expected = toLinear(main.rgb);
  const tint = attribute<'vec4'>('color', 'vec4').rgb.add(TRACE).div(expected.add(TRACE)).toVar();

  const [rock, soil, grass, snow] = palette.colors.map(({ r, g, b }, surface) => {
    const part = (material: Node<'vec4'>, share: Node<'float'>): Node<'vec4'> =>
      vec4(toLinear(material.rgb).add(TRACE).mul(tint), 1)
        .mul(share)
        .mul(step(material.a.mul(255).sub(surface).abs(), 0.5));
    const atVertex = part(main, shading.y.oneMinus()).add(part(second, shading.y));
    // Multisampling evaluates a small triangle outside its edges, where a share can be negative and would sparkle.
    const sum = varying(atVertex)
      .max(0)
      .add(vec4(vec3(r, g, b), 1).mul(TRACE))
      .toVar();
    return { color: sum.rgb.div(sum.a).min(1), share: sum.a.min(1) };
  });
  const flags = varying(shading.zw).saturate();
  return { rock, soil, grass, snow, occlusion: flags.x, edited: flags.y };
}
