// The air over a flat world: a sky, and haze that thins with height.
import { Fn, If, mix, positionView, smoothstep, varying, vec3, vec4 } from 'three/tsl';
import type { Data3DTexture } from 'three/webgpu';
import { type FloatNode, type FrameUniforms, offsetFromEye, type Vec3Node } from '../frame-uniforms.js';
import { type Atmosphere, stars, sunDisc, sunGlow, transmittance } from './atmosphere.js';
import type { CloudPass } from './cloud-pass.js';

/** How fast the colours of the low sky and of the horizon give way, with the sine of a ray's elevation. */
export const [SKY_FALLOFF, HORIZON_FALLOFF] = [3.2, 10];

export class FlatAtmosphere implements Atmosphere {
  constructor(
    private readonly uniforms: FrameUniforms,
    private readonly cloudNoise: Data3DTexture,
    /** In metres: the height over which the haze thins by 63%. */
    private readonly hazeHeight: number,
    private readonly cloudPass?: CloudPass,
  ) {}

  clearSky(direction: Vec3Node): Vec3Node {
    const { uniforms } = this;
    const height = direction.y.max(0);
    const thickness = height.mul(-SKY_FALLOFF).exp().toVar();
    const blue = mix(uniforms.colors.zenith, uniforms.colors.lowSky, thickness);
    const glow = sunGlow(uniforms, direction).mul(thickness.add(0.5));
    return mix(blue, uniforms.colors.horizon, height.mul(-HORIZON_FALLOFF).exp()).add(glow);
  }

  sky(direction: Vec3Node): Vec3Node {
    const { uniforms } = this;
    const clouds = (this.cloudPass?.toward(direction) ?? vec4(0, 0, 0, 1)).toVar();
    const beyond = sunDisc(uniforms, direction).toVar();
    If(uniforms.night.greaterThan(0), () => {
      const clarity = smoothstep(0, 0.25, direction.y).mul(uniforms.night.pow2());
      beyond.addAssign(stars(this.cloudNoise, direction).mul(clarity.mul(0.25)));
    });
    return this.clearSky(direction).add(beyond.mul(clouds.a)).mul(clouds.a).add(clouds.rgb);
  }

  farSky(direction: Vec3Node): Vec3Node {
    const [clear, clouds] = [this.clearSky(direction), this.cloudPass?.toward(direction).toVar()];
    return clouds ? clear.mul(clouds.a).add(clouds.rgb) : clear;
  }

  mirroredSky(_point: Vec3Node, direction: Vec3Node): Vec3Node {
    const [clear, cover] = [this.clearSky(direction), this.cloudPass?.clouds.coverToward(direction)];
    return cover ? mix(clear, vec3(this.uniforms.brightness.pow2().mul(1.1)), cover.mul(0.7)) : clear;
  }

  through(color: Vec3Node, direction: Vec3Node, distance: FloatNode, daylight: FloatNode): Vec3Node {
    const haze = this.clearSky(direction).mul(daylight);
    return color.sub(haze).mul(this.leftAfter(direction, distance)).add(haze);
  }

  /** As `through`, to the surface that is being shaded. The air is worked out at the vertices, for small triangles. */
  throughByVertex(color: Vec3Node, daylight: FloatNode): Vec3Node {
    const distance = positionView.length().max(1e-3);
    const direction = offsetFromEye().div(distance);
    // Inside a function, their variables belong to the vertex shader.
    const [left, sky] = [() => this.leftAfter(direction, distance), () => this.clearSky(direction)].map((compute) =>
      varying(Fn(compute)()),
    );
    // Multisampling evaluates a small triangle outside its edges.
    return mix(sky.max(0).mul(daylight), color, left.saturate());
  }

  /** The share of each colour that crosses the haze. */
  private leftAfter(direction: Vec3Node, distance: FloatNode): Vec3Node {
    const { hazeHeight } = this;
    const { y } = this.uniforms.eye;
    // The mean of an exponential density between the ray's ends. Below height 0 it grows no thicker.
    const [from, to] = [y, y.add(direction.y.mul(distance))].map((height) => height.max(0).div(hazeHeight).toVar());
    const climb = to.sub(from).abs().max(0.01).toVar();
    const density = from.min(to).negate().exp().mul(climb.negate().exp().oneMinus()).div(climb);
    return transmittance(density.mul(distance).mul(this.uniforms.hazeDensity));
  }
}
