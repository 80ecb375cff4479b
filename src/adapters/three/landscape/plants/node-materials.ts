// The materials of plants on WebGPURenderer, with wind and soft edges.
import {
  float,
  materialAlphaTest,
  mix,
  normalViewGeometry,
  positionGeometry,
  positionLocal,
  positionView,
  positionViewDirection,
  smoothstep,
  uniform,
  vec3,
} from 'three/tsl';
import {
  CustomBlending,
  DoubleSide,
  type Material,
  type Mesh,
  MeshLambertNodeMaterial,
  OneFactor,
  ZeroFactor,
} from 'three/webgpu';
import type { PartContext } from '../context.js';
import type { FloatNode, FrameUniforms, Vec3Node } from '../frame-uniforms.js';
import { withTraits } from '../material-traits.js';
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

/** A number of the level that is being drawn. Materials that share their nodes share a shader too, and build it once. */
const levelValue = (name: 'pliancy' | 'endsAt'): FloatNode =>
  uniform(0).onObjectUpdate(({ object }) => ((object as Mesh).material as Material).userData[name]);

const lightLeaves = (): LeafLightingModel => new LeafLightingModel();

function sway({ seconds, wind }: FrameUniforms): Vec3Node {
  const waves = WIND_WAVES.map(
    ({ across: [x, y, z], pace, share }): FloatNode =>
      positionLocal
        .dot(vec3(x, y, z))
        .add(seconds.mul(pace))
        .sin()
        .mul(share),
  );
  const reach = positionGeometry.y.max(0).mul(levelValue('pliancy')).mul(wind);
  return vec3(...WIND_DIRECTION).mul(waves.reduce((sum, wave) => sum.add(wave)).mul(reach));
}

export function nodePlantMaterials({ uniforms, settings }: PartContext): PlantMaterials {
  const scattered = float(SCATTERED_LIGHT);
  const cardNormal = normalViewGeometry.add(positionViewDirection.mul(0.35)).normalize();
  const swayed = positionLocal.add(sway(uniforms));
  const left = smoothstep(...WEAR, positionView.length().div(levelValue('endsAt'))).oneMinus();
  const worn = mix(materialAlphaTest, 1, left);

  return (stock, { name, level, pliancy, endsAt }) => {
    const material = new MeshLambertNodeMaterial({ ...stock, name, vertexColors: true, userData: { pliancy, endsAt } });
    withTraits(material, { hasSmallTriangles: true, daylightBy: endsAt ? 'vertex' : 'pixel' });
    if (pliancy === 0) return material;

    material.setupLightingModel = lightLeaves;
    // Only under the landscape's own sky is the picture sure to be opaque behind the leaves.
    if (stock.alphaTest > 0 && settings.has.sky) Object.assign(material, COLOR_ONLY, { alphaToCoverage: true });
    if (level >= CARDS) {
      // The darkness of caves does not reach as far as the cards.
      withTraits(material, { daylightBy: 'none' });
      return Object.assign(material, { aoNode: scattered, normalNode: cardNormal });
    }
    // Both faces of a leaf are lit as the crown is.
    Object.assign(material, { side: DoubleSide, normalNode: normalViewGeometry });
    return Object.assign(material, { aoNode: scattered, positionNode: swayed, opacityNode: endsAt ? worn : null });
  };
}
