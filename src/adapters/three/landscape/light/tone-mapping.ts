// Tone mapping and grading, in the one pass that the renderer makes anyway.

import { type Color, CustomToneMapping, ShaderChunk, type ToneMapping } from 'three';
import { interleavedGradientNoise, luminance, mix, screenCoordinate, screenUV, vec3 } from 'three/tsl';
import type { Node, WebGPURenderer } from 'three/webgpu';
import type { FloatNode, Vec3Node } from '../frame-uniforms.js';
import type { Overrides } from '../overrides.js';
import { type AnyRenderer, isClassic } from '../renderers.js';

const CONTRAST = 1.42;
/** The tone curve maps `GREY_IN` to `GREY_OUT`. */
const [GREY_IN, GREY_OUT] = [0.18, 0.235];
const SHOULDER = GREY_IN ** CONTRAST * (1 / GREY_OUT - 1);
/** How much of the luminance is mixed into each channel, so that bright colours burn out to white. */
const CROSSTALK = 0.07;
const VIGNETTE = 0.36;
/** A number that three does not use, which leaves `CustomToneMapping` to the game. The classic renderer knows no other. */
const LANDSCAPE_TONE_MAPPING = 0x4b41 as ToneMapping;

function curve(color: Node, exposure: Node): Vec3Node {
  const light = (color as Vec3Node)
    .max(0)
    .mul(exposure as FloatNode)
    .toVar();
  const dense = mix(light, vec3(luminance(light)), CROSSTALK)
    .pow(vec3(CONTRAST))
    .toVar();
  const print = dense.div(dense.add(SHOULDER)).toVar();
  // About one step of 8-bit sRGB, against bands in the sky and in caves.
  const grain = interleavedGradientNoise(screenCoordinate.xy).sub(0.5).div(128);
  return print.add(print.sqrt().mul(grain)).saturate();
}

const withVignette = (color: Node, exposure: Node): Vec3Node =>
  curve(
    color,
    screenUV
      .sub(0.5)
      .lengthSq()
      .mul(VIGNETTE)
      .oneMinus()
      .mul(exposure as FloatNode),
  );

/** The curve for the classic renderer's stock materials. */
const STOCK_CURVE = `vec3 CustomToneMapping(vec3 color) {
  vec3 light = max(color, 0.0) * toneMappingExposure;
  vec3 dense = pow(mix(light, vec3(dot(light, vec3(0.2126, 0.7152, 0.0722))), ${CROSSTALK}), vec3(${CONTRAST}));
  return dense / (dense + ${SHOULDER});
}`;

const print = (light: number): number => 1 / (1 + SHOULDER / light ** CONTRAST);

/** The curve for one colour, in place. */
export const toneMapColor = (color: Color): Color => color.setRGB(print(color.r), print(color.g), print(color.b));

export function setUpToneMapping(
  renderer: AnyRenderer,
  library: WebGPURenderer['library'],
  overrides: Overrides,
): void {
  const [mapping, map] = isClassic(renderer) ? [CustomToneMapping, curve] : [LANDSCAPE_TONE_MAPPING, withVignette];
  if (!library.getToneMappingFunction(mapping)) library.addToneMapping(map, mapping);
  overrides.set(renderer, 'toneMapping', mapping);
  if (!isClassic(renderer)) return;
  const chunk = ShaderChunk.tonemapping_pars_fragment;
  overrides.set(ShaderChunk, 'tonemapping_pars_fragment', chunk.replace(/vec3 CustomToneMapping\(.*?\}/s, STOCK_CURVE));
}
