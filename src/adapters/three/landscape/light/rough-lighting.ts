// Lighting for ground that is nearly all rough, at a fraction of the cost of three's physical model.
import {
  diffuseColor,
  If,
  metalness,
  mix,
  normalView,
  positionViewDirection,
  roughness,
  smoothstep,
  vec3,
} from 'three/tsl';
import { LightingModel, type LightingModelDirectInput, type NodeBuilder } from 'three/webgpu';
import type { FloatNode, Vec3Node } from '../frame-uniforms.js';

/** The share of light that stone mirrors. */
const REFLECTANCE = 0.04;
/** A highlight fades out between these roughnesses, and an even sheen takes its place. */
const [GLOSSY, ROUGH] = [0.55, 0.7];
const SHEEN = 0.012;

type Sums = Record<'directDiffuse' | 'directSpecular' | 'indirectDiffuse', Vec3Node>;

const albedo = (): Vec3Node => diffuseColor.rgb.mul(metalness.oneMinus().mul(1 - REFLECTANCE));

export class RoughLightingModel extends LightingModel {
  override direct({ lightDirection, lightColor, reflectedLight }: LightingModelDirectInput): void {
    const [sums, toward] = [reflectedLight as unknown as Sums, lightDirection as Vec3Node];
    const light = (lightColor as Vec3Node).mul(normalView.dot(toward).saturate().div(Math.PI)).toVar();
    sums.directDiffuse.addAssign(light.mul(albedo().add(SHEEN)));
    // This declares the sum outside the branch. Otherwise the shader would set it to zero again after the branch.
    sums.directSpecular.addAssign(0);
    If(roughness.lessThan(ROUGH), () => {
      // The GGX distribution, with no masking.
      const width = roughness.pow4().toVar();
      const facing = normalView.dot(toward.add(positionViewDirection).normalize()).saturate();
      const peak = width.div(facing.pow2().mul(width.sub(1)).add(1).pow2()).div(4);
      const gloss = smoothstep(GLOSSY, ROUGH, roughness).oneMinus().max(metalness);
      sums.directSpecular.addAssign(
        light.mul(mix(vec3(REFLECTANCE), diffuseColor.rgb, metalness)).mul(peak.mul(gloss)),
      );
    });
  }

  override indirect({ context }: NodeBuilder): void {
    const { ambientOcclusion, irradiance, reflectedLight } = context as {
      ambientOcclusion: FloatNode;
      irradiance: Vec3Node;
      reflectedLight: Sums;
    };
    const color = diffuseColor.rgb.mul(1 - REFLECTANCE).add(REFLECTANCE / 2);
    reflectedLight.indirectDiffuse.addAssign(irradiance.mul(color).mul(ambientOcclusion.div(Math.PI)));
  }
}
