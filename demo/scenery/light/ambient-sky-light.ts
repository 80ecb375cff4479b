// Light from the sky, from the ground, and from the sunlit slopes opposite the sun. Materials dim it by their
// occlusion, which they would not do to a directional fill, and it costs less than two hemisphere lights.
import { mix, normalView, renderGroup, uniform, vec3 } from 'three/tsl';
import { AnalyticLightNode, type Camera, Light, type NodeBuilder, Vector3 } from 'three/webgpu';
import type { Vec3Node } from './frame-uniforms.js';
import type { SkyPreset } from './sky-presets.js';

export class AmbientSkyLight extends Light {
  readonly irradiance: Vec3Node;
  /** In view space. */
  private readonly towardSky = uniform(new Vector3()).setGroup(renderGroup);
  private readonly towardSlopes = uniform(new Vector3()).setGroup(renderGroup);

  constructor({ skylight, groundLight, bounce }: SkyPreset) {
    super();
    const [sky, slopes] = [this.towardSky, this.towardSlopes].map((way) => normalView.dot(way).mul(0.5).add(0.5));
    this.irradiance = mix(vec3(...groundLight), vec3(...skylight), sky).add(vec3(...bounce).mul(slopes));
  }

  aim({ matrixWorldInverse }: Camera, up: Vector3, sun: Vector3): void {
    this.towardSky.value.copy(up).addScaledVector(sun, 0.25).transformDirection(matrixWorldInverse);
    // From one side of straight opposite the sun, or all shaded slopes would face it alike.
    this.towardSlopes.value.crossVectors(up, sun).sub(sun).projectOnPlane(up).transformDirection(matrixWorldInverse);
  }
}

class AmbientSkyLightNode extends AnalyticLightNode<AmbientSkyLight> {
  override setup({ context }: NodeBuilder): undefined {
    const { irradiance, radiance } = context as Record<'irradiance' | 'radiance', Vec3Node>;
    const light = (this.light as AmbientSkyLight).irradiance.toVar();
    irradiance.addAssign(light);
    radiance.addAssign(light.div(Math.PI));
  }
}

AmbientSkyLight.registerNode(AmbientSkyLightNode);
