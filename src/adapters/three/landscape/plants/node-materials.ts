// The materials of plants on WebGPURenderer, with wind and soft edges.
import {
  float,
  normalViewGeometry,
  positionGeometry,
  positionLocal,
  positionView,
  positionViewDirection,
  smoothstep,
  uniform,
  vec3,
} from 'three/tsl';
import { CustomBlending, DoubleSide, MeshLambertNodeMaterial, OneFactor, ZeroFactor } from 'three/webgpu';
import type { PartContext } from '../context.js';
import type { FloatNode, FrameUniforms, Vec3Node } from '../frame-uniforms.js';
import { markAsDarkInCaves } from '../light/ambient.js';
import { LeafLightingModel } from './leaf-lighting.js';
import { CARDS, type PlantMaterials, SCATTERED_LIGHT, WEAR, WIND_DIRECTION, WIND_WAVES } from './plant-level.js';

/** Leaves would write their coverage as alpha, by which the renderer divides before tone mapping. That gives pale rims. */
const COLOR_ONLY = {
  blending: CustomBlending,
  blendSrc: OneFactor,
  blendDst: ZeroFactor,
  blendSrcAlpha: ZeroFactor,
  blendDstAlpha: OneFactor,
};

function sway({ seconds, wind }: FrameUniforms, pliancy: number): Vec3Node {
  const waves = WIND_WAVES.map(
    ({ across: [x, y, z], pace, share }): FloatNode =>
      positionLocal
        .dot(vec3(x, y, z))
        .add(seconds.mul(pace))
        .sin()
        .mul(share),
  );
  const reach = positionGeometry.y.max(0).mul(uniform(pliancy)).mul(wind);
  return vec3(...WIND_DIRECTION).mul(waves.reduce((sum, wave) => sum.add(wave)).mul(reach));
}

export const nodePlantMaterials =
  ({ uniforms, settings }: PartContext): PlantMaterials =>
  (stock, { name, level, pliancy, endsAt }) => {
    const { map, alphaTest, side } = stock;
    const material = new MeshLambertNodeMaterial({ name, map, alphaTest, side, vertexColors: true });
    if (pliancy === 0) return Object.assign(material, { bumpMap: stock.bumpMap, bumpScale: stock.bumpScale });

    material.aoNode = float(SCATTERED_LIGHT);
    material.setupLightingModel = () => new LeafLightingModel();
    // Only under the landscape's own sky is the picture sure to be opaque behind the leaves.
    if (alphaTest > 0 && settings.has.sky) Object.assign(material, COLOR_ONLY, { alphaToCoverage: true });
    if (level >= CARDS) {
      // The darkness of caves does not reach as far as the cards.
      markAsDarkInCaves(material);
      material.normalNode = normalViewGeometry.add(positionViewDirection.mul(0.35)).normalize();
      return material;
    }
    // Both faces of a leaf are lit as the crown is.
    material.side = DoubleSide;
    material.normalNode = normalViewGeometry;
    material.positionNode = positionLocal.add(sway(uniforms, pliancy));
    if (endsAt) {
      const left = smoothstep(...WEAR, positionView.length().div(uniform(endsAt))).oneMinus();
      material.opacityNode = left.mul(1 - alphaTest).add(alphaTest);
    }
    return material;
  };
