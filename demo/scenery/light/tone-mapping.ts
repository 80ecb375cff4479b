// Tone mapping and grading, in the one pass that the renderer makes anyway.
import { interleavedGradientNoise, luminance, mix, screenCoordinate, screenUV, vec3 } from 'three/tsl';
import {
  Color,
  CustomBlending,
  CustomToneMapping,
  type Material,
  type Mesh,
  type Node,
  OneFactor,
  type Scene,
  type WebGPURenderer,
  ZeroFactor,
} from 'three/webgpu';
import type { FloatNode, Vec3Node } from './frame-uniforms.js';

const CONTRAST = 1.46;
/** The tone curve maps `GREY_IN` to `GREY_OUT`. */
const [GREY_IN, GREY_OUT] = [0.18, 0.235];
const SHOULDER = GREY_IN ** CONTRAST * (1 / GREY_OUT - 1);
/** How much of the luminance is mixed into each channel, so that bright colours burn out to white. */
const CROSSTALK = 0.04;
const VIGNETTE = 0.36;

function toneMap(color: Node, exposure: Node): Vec3Node {
  const offAxis = screenUV.sub(0.5).lengthSq();
  const light = (color as Vec3Node)
    .max(0)
    .mul(exposure as FloatNode)
    .mul(offAxis.mul(VIGNETTE).oneMinus())
    .toVar();
  const dense = mix(light, vec3(luminance(light)), CROSSTALK)
    .pow(vec3(CONTRAST))
    .toVar();
  const print = dense.div(dense.add(SHOULDER)).toVar();
  // About one step of 8-bit sRGB, against bands in the sky and in caves.
  const grain = interleavedGradientNoise(screenCoordinate.xy).sub(0.5).div(128);
  return print.add(print.sqrt().mul(grain)).saturate();
}

export function setUpToneMapping(renderer: WebGPURenderer): void {
  const { library } = renderer;
  if (!library.getToneMappingFunction(CustomToneMapping)) library.addToneMapping(toneMap, CustomToneMapping);
  renderer.toneMapping = CustomToneMapping;
}

/** Leaves write their coverage as alpha, by which the renderer divides before tone mapping. That gives them pale rims. */
export function keepOpaque(scene: Scene): void {
  scene.background = new Color(0);
  const colorOnly = { blendSrc: OneFactor, blendDst: ZeroFactor, blendSrcAlpha: ZeroFactor, blendDstAlpha: OneFactor };
  scene.traverse((object) => {
    const material = (object as Mesh).material as Material | undefined;
    if (material?.alphaToCoverage) Object.assign(material, colorOnly, { blending: CustomBlending });
  });
}
