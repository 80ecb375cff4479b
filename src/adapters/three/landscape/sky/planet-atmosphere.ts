// The air around a small planet: a blue sky from the ground, and a glowing rim among stars from afar.
import { float, mix, smoothstep, step, texture3D } from 'three/tsl';
import type { Data3DTexture } from 'three/webgpu';
import type { FloatNode, FrameUniforms, Vec3Node } from '../frame-uniforms.js';
import { type Atmosphere, intersectSphere, stars, sunDisc, sunGlow, transmittance } from './atmosphere.js';
import { PLANET_RADIUS } from './presets.js';

/** In metres above the sea: where the sky starts to thin, where the clouds float, and where the haze ends. */
const [THINNING, CLOUD_HEIGHT, HAZE_TOP] = [25, 105, 90];
/** The air along a level ray, as a multiple of that overhead. */
const LEVEL_AIR = 5;

interface PlanetAirOptions {
  /** In metres: the radius at which the air starts, and the height over which it thins by 63%. */
  readonly radius: number;
  readonly hazeHeight: number;
  readonly hasClouds: boolean;
}

export class PlanetAtmosphere implements Atmosphere {
  /** Lengths here are those of a world of `PLANET_RADIUS`. */
  private readonly scale: number;
  private readonly eye: Vec3Node;

  constructor(
    private readonly uniforms: FrameUniforms,
    private readonly cloudNoise: Data3DTexture,
    private readonly options: PlanetAirOptions,
  ) {
    this.scale = PLANET_RADIUS / options.radius;
    this.eye = uniforms.eye.mul(this.scale);
  }

  clearSky(direction: Vec3Node): Vec3Node {
    return this.skyFrom(this.eye, direction);
  }

  sky(direction: Vec3Node): Vec3Node {
    const clear = this.clearSky(direction).toVar();
    const space = stars(this.cloudNoise, direction).mul(clear.b.mul(-22).exp());
    const sun = sunDisc(this.uniforms, direction);
    return this.underClouds(clear.add(space).add(sun), direction, float(1e6));
  }

  farSky(direction: Vec3Node): Vec3Node {
    return this.clearSky(direction);
  }

  mirroredSky(point: Vec3Node, direction: Vec3Node): Vec3Node {
    return this.skyFrom(point.mul(this.scale), direction);
  }

  through(color: Vec3Node, direction: Vec3Node, metres: FloatNode, daylight: FloatNode): Vec3Node {
    const [{ uniforms }, distance] = [this, metres.mul(this.scale)];
    const [entry, exit] = intersectSphere(this.eye, direction, PLANET_RADIUS + HAZE_TOP);
    const [from, to] = [entry.max(0).toVar(), exit.min(distance).toVar()];
    const day = this.dayAt(this.eye.add(direction.mul(from.add(to).div(2))));
    const haze = uniforms.colors.lowSky.mul(day.mul(daylight));
    const left = transmittance(to.sub(from).max(0).mul(uniforms.hazeDensity));
    return this.underClouds(color.sub(haze).mul(left).add(haze), direction, distance);
  }

  private dayAt(point: Vec3Node): FloatNode {
    return smoothstep(-0.45, 0.25, point.normalize().dot(this.uniforms.towardSun));
  }

  private skyFrom(eye: Vec3Node, direction: Vec3Node): Vec3Node {
    const { uniforms } = this;
    const [radius, { hazeHeight }] = [PLANET_RADIUS, this.options];
    // Seen from space, as much air as the ground needs would be a thick halo.
    const thinning = smoothstep(1.2 * radius, 2.2 * radius, eye.length())
      .mul(1.3)
      .add(1)
      .div(-hazeHeight)
      .toVar();
    const densityAt = (point: Vec3Node): FloatNode =>
      point
        .length()
        .sub(radius + THINNING)
        .max(0)
        .mul(thinning)
        .exp();
    const rise = eye.normalize().dot(direction).toVar();
    const lowest = eye.add(direction.mul(eye.dot(direction).negate().max(0))).toVar();
    // Chapman's approximation. A falling ray has twice the air beyond its lowest point, less that behind the eye.
    const upward = densityAt(eye)
      .mul(LEVEL_AIR)
      .div(
        rise
          .abs()
          .mul(LEVEL_AIR - 1)
          .add(1),
      );
    const air = mix(
      densityAt(lowest)
        .mul(2 * LEVEL_AIR)
        .sub(upward),
      upward,
      step(0, rise),
    ).toVar();
    const color = mix(uniforms.colors.zenith, uniforms.colors.horizon, smoothstep(0, 2 * LEVEL_AIR, air));
    const opacity = air.mul(-2.2).exp().oneMinus();
    return color.add(sunGlow(uniforms, direction)).mul(opacity).mul(this.dayAt(lowest).mul(0.96).add(0.04));
  }

  /** Lays the nearest crossing of a thin shell of clouds over what is `distance` away. */
  private underClouds(color: Vec3Node, direction: Vec3Node, distance: FloatNode): Vec3Node {
    if (!this.options.hasClouds) return color;
    const { uniforms } = this;
    const [entry, exit] = intersectSphere(this.eye, direction, PLANET_RADIUS + CLOUD_HEIGHT);
    const along = mix(exit, entry, step(0, entry)).toVar();
    const point = this.eye.add(direction.mul(along)).toVar();
    const drifted = point.add(uniforms.seconds.mul(0.6)).toVar();
    const noiseAt = (place: Vec3Node, size: number): FloatNode => texture3D(this.cloudNoise, place.div(size), 0).r;
    const broad = noiseAt(drifted, 1300).toVar();
    const vapour = broad
      .add(noiseAt(drifted, 230).mul(0.3).add(noiseAt(drifted, 47).mul(0.11)).sub(0.2))
      .add(uniforms.cloudiness.mul(0.7).sub(0.9))
      .toVar();
    const facing = broad.sub(noiseAt(drifted.add(uniforms.towardSun.mul(14)), 1300));
    const lit = facing.mul(1.2).sub(vapour.mul(0.25)).add(0.3).clamp(0.12, 0.45).mul(this.dayAt(point).pow2());
    // They thin out at the shell's outline, near the eye, and where a peak pierces them.
    const presence = smoothstep(0, 500, exit.sub(entry))
      .mul(smoothstep(10, 60, along))
      .mul(smoothstep(0, 25, distance.sub(along)));
    const cloud = uniforms.colors.sunlight.mul(lit).add(uniforms.colors.zenith.mul(0.3));
    return mix(color, cloud, smoothstep(0, 0.16, vapour).mul(presence).mul(0.92));
  }
}
