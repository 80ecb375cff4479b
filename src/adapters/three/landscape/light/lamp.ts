// A head lamp. It stays in the scene when off, as a change in the set of lights would rebuild every shader.
import { If } from 'three/tsl';
import { type NodeBuilder, SpotLight, SpotLightNode } from 'three/webgpu';
import type { FloatNode } from '../frame-uniforms.js';

/** It fades more slowly than a real one, to reach across a hall and yet not glare at arm's length. */
const SETTINGS = [0xfff0dc, 0, 130, 0.85, 1, 1] as const;

/** `intensity` must follow the lamp's own. */
export function createLamp(intensity: FloatNode): SpotLight {
  // Before r187 a light cannot name its own node, so the lamp is shaded also while it is off.
  if (!SpotLight.registerNode) return new SpotLight(...SETTINGS);
  class Lamp extends SpotLight {}
  class LampNode extends SpotLightNode {
    override setup(builder: NodeBuilder): undefined {
      If(intensity.greaterThan(0), () => {
        super.setup(builder);
      });
    }
  }
  Lamp.registerNode(LampNode);
  return new Lamp(...SETTINGS);
}
