// A head lamp. It stays in the scene when off, as a change in the set of lights would rebuild every shader.
import { If } from 'three/tsl';
import { type Camera, type NodeBuilder, SpotLight, SpotLightNode, Vector3 } from 'three/webgpu';
import type { FrameUniforms } from './frame-uniforms.js';

/** Beside the eye, so that it shows relief. */
const PLACE = new Vector3(0.3, 0.25, 0.1);
/** three subtracts the lamp's place from this on the GPU, so it lies far enough off to survive the rounding. */
const AIM = new Vector3(0, -6e3, -1e5);

export class Lamp extends SpotLight {
  constructor(readonly uniforms: FrameUniforms) {
    // It fades more slowly than a real one, to reach across a hall and yet not glare at arm's length.
    super(0xfff0dc, 0, 130, 0.85, 1, 1);
  }

  shine({ matrixWorld }: Camera, intensity: number): void {
    this.intensity = this.uniforms.lamp.value = intensity;
    this.position.copy(PLACE).applyMatrix4(matrixWorld);
    this.target.position.copy(AIM).applyMatrix4(matrixWorld);
  }
}

/** Costs nothing while the lamp is off. */
class LampNode extends SpotLightNode {
  override setup(builder: NodeBuilder): undefined {
    If((this.light as Lamp).uniforms.lamp.greaterThan(0), () => {
      super.setup(builder);
    });
  }
}

Lamp.registerNode(LampNode);
