// The air over a flat world: a sky, and haze that thins with height.
import { mix, vec3 } from 'three/tsl';
import { type Atmosphere, sunDisc, sunGlow, transmittance } from './atmosphere.js';
import type { CloudPass } from './cloud-pass.js';
import type { Clouds } from './clouds.js';
import type { FloatNode, FrameUniforms, Vec3Node } from './frame-uniforms.js';
import type { SkyPreset } from './sky-presets.js';

export class FlatAtmosphere implements Atmosphere {
  constructor(
    private readonly skyPreset: SkyPreset,
    private readonly uniforms: FrameUniforms,
    private readonly clouds: Clouds,
    private readonly cloudPass: CloudPass,
  ) {}

  clearSky(direction: Vec3Node): Vec3Node {
    const { skyPreset, uniforms } = this;
    const height = direction.y.max(0);
    const thickness = height.mul(-3.2).exp().toVar();
    const blue = mix(vec3(...skyPreset.zenith), vec3(...skyPreset.lowSky), thickness);
    const glow = sunGlow(skyPreset, uniforms, direction).mul(thickness.add(0.5));
    return mix(blue, vec3(...skyPreset.horizon), height.mul(-10).exp()).add(glow);
  }

  sky(direction: Vec3Node): Vec3Node {
    const clouds = this.cloudPass.node.toVar();
    const sun = sunDisc(this.skyPreset, this.uniforms, direction);
    return this.clearSky(direction).add(sun.mul(clouds.a)).mul(clouds.a).add(clouds.rgb);
  }

  mirroredSky(_point: Vec3Node, direction: Vec3Node): Vec3Node {
    return mix(this.clearSky(direction), vec3(1.1), this.clouds.coverToward(direction).mul(0.7));
  }

  through(color: Vec3Node, direction: Vec3Node, distance: FloatNode, daylight: FloatNode): Vec3Node {
    const { hazeDistance, hazeHeight } = this.skyPreset;
    const { y } = this.uniforms.eye;
    // The mean of an exponential density between the ray's ends. Below height 0 it grows no thicker.
    const [from, to] = [y, y.add(direction.y.mul(distance))].map((height) => height.max(0).div(hazeHeight).toVar());
    const climb = to.sub(from).abs().max(0.01).toVar();
    const density = from.min(to).negate().exp().mul(climb.negate().exp().oneMinus()).div(climb);
    const haze = this.clearSky(direction).mul(daylight);
    const left = transmittance(density.mul(distance).div(hazeDistance));
    return color.sub(haze).mul(left).add(haze);
  }
}
