// Lambert's lighting, and the sunlight that shines through a leaf toward the eye.
import { diffuseColor, normalView, positionViewDirection, vec3 } from 'three/tsl';
import { type LightingModelDirectInput, PhongLightingModel } from 'three/webgpu';
import type { Vec3Node } from '../frame-uniforms.js';
import { BACKLIGHT } from './plant-level.js';

export class LeafLightingModel extends PhongLightingModel {
  constructor() {
    super(false);
  }

  override direct({ lightDirection, lightColor, reflectedLight }: LightingModelDirectInput): void {
    const toward = lightDirection as Vec3Node;
    const through = vec3(...BACKLIGHT).mul(toward.dot(positionViewDirection).negate().saturate().pow2());
    const light = through.add(normalView.dot(toward).saturate()).mul(lightColor as Vec3Node);
    (reflectedLight.directDiffuse as Vec3Node).addAssign(light.mul(diffuseColor.rgb).div(Math.PI));
  }
}
