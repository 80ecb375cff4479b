// Cumulus over a flat world, marched through a slab. It stays the same height above the eye, so no peak reaches it.
import {
  Break,
  Fn,
  float,
  If,
  interleavedGradientNoise,
  Loop,
  mix,
  screenCoordinate,
  smoothstep,
  texture3D,
  vec3,
  vec4,
} from 'three/tsl';
import type { Data3DTexture, Node } from 'three/webgpu';
import type { Mood } from './moods.js';
import { type Float, type Outlook, type Triple, tile } from './outlook.js';

/** In metres. */
const [BASE, THICKNESS] = [1700, 900];
const [WEATHER_TILE, BILLOW_TILE] = [tile(16_000), tile(2300)];
const WIND = vec3(9, 0, 4);
/** Added to the sine of a ray's elevation, so that the slab bends down to the horizon. */
const CURVE = 0.06;
/** How far toward the sun a point looks for what shades it, in metres. */
const SHADE_REACH = 220;

export class Clouds {
  constructor(
    private readonly mood: Mood,
    private readonly outlook: Outlook,
    private readonly puffs: Data3DTexture,
    private readonly steps: number,
  ) {}

  /** The colour that they add, and the share of the sky behind that they leave. */
  toward(direction: Triple): Node<'vec4'> {
    const { mood, outlook, steps } = this;
    return Fn(() => {
      const [light, left] = [vec3(0).toVar(), float(1).toVar()];
      const ray = direction.toVar();
      If(ray.y.greaterThan(0), () => {
        const slant = this.slantOf(ray).toVar();
        const start = this.overhead.add(slant.mul(BASE)).setY(0).toVar();
        const jitter = interleavedGradientNoise(screenCoordinate.xy).toVar();
        const stride = slant
          .length()
          .mul(THICKNESS / steps)
          .toVar();
        const silver = ray.dot(outlook.towardSun).saturate().pow(10).mul(0.5).add(0.36).toVar();
        Loop(steps, ({ i }) => {
          const point = start
            .add(
              slant.mul(
                float(i)
                  .add(jitter)
                  .mul(THICKNESS / steps),
              ),
            )
            .toVar();
          const bulk = this.bulkAt(point).toVar();
          If(bulk.greaterThan(0), () => {
            const density = this.carve(bulk, point).max(0).toVar();
            const sunward = point.add(outlook.towardSun.mul(SHADE_REACH)).toVar();
            const shade = this.carve(this.bulkAt(sunward), sunward).add(0.02).max(0);
            const sun = vec3(...mood.sunlight)
              .mul(shade.mul(-16).exp().mul(0.88).add(0.12))
              .mul(silver);
            const sky = mix(vec3(...mood.zenith), vec3(...mood.horizon), 0.6).mul(
              point.y.div(THICKNESS).mul(0.6).add(0.5),
            );
            const hidden = density.mul(stride).mul(-0.075).exp().oneMinus().mul(left).toVar();
            light.addAssign(sun.add(sky).mul(hidden));
            left.subAssign(hidden);
            If(left.lessThan(0.01), () => {
              Break();
            });
          });
        });
      });
      const clarity = smoothstep(0.01, 0.2, ray.y);
      return mix(vec4(0, 0, 0, 1), vec4(light, left), clarity);
    })();
  }

  /** Roughly how much they hide, from one sample. */
  coverToward(direction: Triple): Float {
    const point = this.overhead.add(this.slantOf(direction).mul(BASE + 0.2 * THICKNESS));
    return smoothstep(0.02, 0.25, this.weatherAt(point)).mul(smoothstep(0.02, 0.25, direction.y));
  }

  /** The share of sunlight that they let through to a point, given from the eye. */
  sunlightAt(offset: Triple): Float {
    const slant = this.slantOf(this.outlook.towardSun);
    const point = this.overhead.add(offset).add(slant.mul(float(BASE).sub(offset.y)));
    // Their shadows dapple the distance, and spare the player a dull foreground.
    const strength = smoothstep(250, 900, offset.length()).mul(0.75);
    return smoothstep(0.06, 0.17, this.weatherAt(point)).mul(strength).oneMinus();
  }

  private get overhead(): Triple {
    return this.outlook.eye.add(WIND.mul(this.outlook.seconds));
  }

  /** How far a ray goes for each metre that it climbs. */
  private slantOf(ray: Triple): Triple {
    const rise = ray.y.max(0).add(CURVE);
    return vec3(ray.x.div(rise), 1, ray.z.div(rise));
  }

  /** Positive under a cloud. */
  private weatherAt(point: Triple): Float {
    const place = vec3(point.x.div(WEATHER_TILE), 0.37, point.z.div(WEATHER_TILE));
    return texture3D(this.puffs, place, 0).r.sub(0.82 - 0.7 * this.mood.cloudiness);
  }

  /** Positive in a dome with a flat base. The point's y is from the base of the slab. */
  private bulkAt(point: Triple): Float {
    const height = point.y.div(THICKNESS);
    return this.weatherAt(point).sub(height.mul(height).mul(0.3)).sub(height.mul(-14).exp().mul(0.16));
  }

  private carve(bulk: Float, point: Triple): Float {
    return bulk.sub(texture3D(this.puffs, point.div(BILLOW_TILE), 0).r.oneMinus().mul(0.17));
  }
}
