// Cumulus over a flat world, marched through a slab. It stays the same height above the eye, so no peak reaches it.
import {
  Break,
  Fn,
  float,
  If,
  interleavedGradientNoise,
  Loop,
  mix,
  positionView,
  screenCoordinate,
  smoothstep,
  texture3D,
  vec3,
  vec4,
} from 'three/tsl';
import type { Data3DTexture, Node } from 'three/webgpu';
import { type FloatNode, type FrameUniforms, offsetFromEye, tile, type Vec3Node } from '../frame-uniforms.js';

/** In metres. */
export const BASE = 1700;
const THICKNESS = 900;
const [WEATHER_TILE, BILLOW_TILE, WISP_TILE] = [16_000, 2300, 530].map(tile);
/** In metres a second. */
export const DRIFT = [9, 0, 4] as const;
/** Added to the sine of a ray's elevation, so that the slab bends down to the horizon. */
const CURVE = 0.09;
/** How far toward the sun a point looks for what shades it, in metres. */
const SHADE_REACH = 170;
/** For a density of 1: the light lost in a metre, and the metres that a ray may skip. */
const EXTINCTION = 0.11;
const LEAP = 1300;
/** In strides. More would show as grain once the picture is enlarged, and less as slices. */
const JITTER = 0.4;
/** In metres from the eye. The clouds' shadows dapple the distance, and spare the player a dull foreground. */
const [SHADED_FROM, FULLY_SHADED] = [250, 900];

export class Clouds {
  constructor(
    private readonly uniforms: FrameUniforms,
    private readonly cloudNoise: Data3DTexture,
    private readonly steps: number,
  ) {}

  /** The colour that the clouds add, and the share of the sky behind them that still shows. */
  toward(direction: Vec3Node): Node<'vec4'> {
    const { steps } = this;
    return Fn(() => {
      const [light, left] = [vec3(0).toVar(), float(1).toVar()];
      const ray = direction.toVar();
      If(ray.y.greaterThan(0), () => {
        const slant = this.slantOf(ray).toVar();
        const start = this.overhead.add(slant.mul(BASE)).setY(0).toVar();
        const length = slant.length().toVar();
        const leastStride = length
          .sqrt()
          .mul(THICKNESS / steps)
          .toVar();
        const climb = interleavedGradientNoise(screenCoordinate.xy).mul(JITTER).mul(leastStride).div(length).toVar();
        Loop(steps, () => {
          const point = start.add(slant.mul(climb)).toVar();
          const density = this.densityAt(point).toVar();
          If(density.greaterThan(0), () => {
            const hidden = density.mul(leastStride).mul(-EXTINCTION).exp().oneMinus().mul(left).toVar();
            light.addAssign(this.lightAt(point, density, ray).mul(hidden));
            left.subAssign(hidden);
          });
          // The further the density is below 0, the further off is any cloud.
          climb.addAssign(density.mul(-LEAP).max(leastStride).div(length));
          If(left.lessThan(0.01).or(climb.greaterThan(THICKNESS)), () => {
            Break();
          });
        });
      });
      const clarity = smoothstep(0.01, 0.2, ray.y);
      return mix(vec4(0, 0, 0, 1), vec4(light, left), clarity);
    })();
  }

  /** Roughly how much of the sky the clouds hide, from one sample. */
  coverToward(direction: Vec3Node): FloatNode {
    const point = this.overhead.add(this.slantOf(direction).mul(BASE + 0.2 * THICKNESS));
    return smoothstep(0.08, 0.3, this.weatherAt(point)).mul(smoothstep(0.02, 0.25, direction.y));
  }

  /** The share of sunlight that the clouds let through to the surface that is being shaded. */
  sunlight(): FloatNode {
    return Fn(() => {
      const [distance, light] = [positionView.length().toVar(), float(1).toVar()];
      If(distance.greaterThan(SHADED_FROM), () => {
        const [offset, slant] = [offsetFromEye().toVar(), this.slantOf(this.uniforms.towardSun)];
        const point = this.overhead.add(offset).add(slant.mul(float(BASE).sub(offset.y)));
        const strength = smoothstep(SHADED_FROM, FULLY_SHADED, distance).mul(0.75);
        light.subAssign(smoothstep(0.12, 0.22, this.weatherAt(point)).mul(strength));
      });
      return light;
    })();
  }

  private get overhead(): Vec3Node {
    return this.uniforms.eye.add(vec3(...DRIFT).mul(this.uniforms.seconds));
  }

  /** How far a ray goes for each metre that it climbs. */
  private slantOf(ray: Vec3Node): Vec3Node {
    const rise = ray.y.max(0).add(CURVE);
    return vec3(ray.x.div(rise), 1, ray.z.div(rise));
  }

  /** Positive under a cloud. */
  private weatherAt(point: Vec3Node): FloatNode {
    const place = vec3(point.x.div(WEATHER_TILE), 0.37, point.z.div(WEATHER_TILE));
    return texture3D(this.cloudNoise, place, 0).r.add(this.uniforms.cloudiness.mul(0.7).sub(0.75));
  }

  /** Positive in billowing domes with flat bases. The point's y is from the base of the slab. */
  private densityAt(point: Vec3Node): FloatNode {
    const height = point.y.div(THICKNESS).toVar();
    const profile = height.mul(height).mul(0.32).add(height.mul(-12).exp().mul(0.1));
    const hollowAt = (size: number): FloatNode => texture3D(this.cloudNoise, point.div(size), 0).r.oneMinus();
    const hollows = hollowAt(BILLOW_TILE).mul(0.19).add(hollowAt(WISP_TILE).mul(0.075));
    return this.weatherAt(point).sub(profile).sub(hollows);
  }

  private lightAt(point: Vec3Node, density: FloatNode, ray: Vec3Node): Vec3Node {
    const { uniforms } = this;
    const shade = this.densityAt(point.add(uniforms.towardSun.mul(SHADE_REACH)).toVar())
      .add(density.mul(0.5))
      .max(0);
    const silver = ray.dot(uniforms.towardSun).saturate().pow(10).mul(0.5).add(0.34);
    const sun = uniforms.colors.sunlight.mul(shade.mul(-19).exp().mul(0.9).add(0.1)).mul(silver);
    const sky = mix(uniforms.colors.lowSky, uniforms.colors.horizon, 0.2).mul(0.8);
    return sun.add(sky.mul(point.y.div(THICKNESS).mul(0.6).add(0.5)));
  }
}
