// The sky behind everything, and the air and water in front of it.
import {
  cameraWorldMatrix,
  diffuseColor,
  Fn,
  float,
  If,
  mix,
  normalViewGeometry,
  output,
  positionView,
  smoothstep,
  vec3,
  vec4,
} from 'three/tsl';
import { type Camera, type Node, Object3D, type WebGPURenderer } from 'three/webgpu';
import type { Atmosphere } from './light/atmosphere.js';
import { CloudPass } from './light/cloud-pass.js';
import { Clouds } from './light/clouds.js';
import { Dome } from './light/dome.js';
import { FlatAtmosphere } from './light/flat-atmosphere.js';
import type { FloatNode, FrameUniforms, Vec3Node } from './light/frame-uniforms.js';
import { createCloudNoise, createWaves } from './light/noise.js';
import { PlanetAtmosphere } from './light/planet-atmosphere.js';
import { Sea, type ViewRay } from './light/sea.js';
import type { Shadows } from './light/shadows.js';
import { SKY_PRESETS } from './light/sky-presets.js';
import type { TerrainPreset } from './presets.js';
import type { QualityName } from './quality.js';

export interface SkyOptions {
  readonly preset: TerrainPreset;
  readonly quality: QualityName;
  readonly distance: number;
  readonly uniforms: FrameUniforms;
  readonly shadows: Shadows;
  /** The share of daylight at the surface that is being shaded. */
  readonly daylight: FloatNode;
}

const CLOUD_DETAIL: Record<QualityName, { steps: number; pixels: number }> = {
  low: { steps: 28, pixels: 120_000 },
  default: { steps: 40, pixels: 230_000 },
  high: { steps: 64, pixels: 920_000 },
};
/** The last part of the view distance fades into the sky, so that the terrain has no edge. */
const CLEAR_SHARE = 0.78;
/** In metres: how far off the sky counts as being. */
const BEYOND = 1e6;
/** Just enough light in the deepest cave to make out its walls. */
const GLOOM = vec3(0.014, 0.017, 0.024);
/** The head lamp's light as the walls scatter it, which reaches the floor that its beam only grazes. */
const SPILL = vec3(0.008, 0.0072, 0.0062);
const SPILL_METRES = 9;

/**
 * The offset from the eye to the surface being shaded. It comes from view space, as world positions are coarse far out.
 */
const offsetFromEye = (): Vec3Node => cameraWorldMatrix.mul(vec4(positionView, 0)).xyz;

export class Sky extends Object3D {
  /** For `scene.fogNode`. */
  readonly fog: Node<'vec4'>;
  /** The share of sunlight that the clouds let through to the surface that is being shaded. */
  readonly sunlight: FloatNode = float(1);
  private readonly atmosphere: Atmosphere;
  private readonly sea?: Sea;
  private readonly cloudPass?: CloudPass;
  private readonly parts: { dispose(): void }[];

  constructor({ preset, quality, distance, uniforms, shadows, daylight }: SkyOptions) {
    super();
    const [skyPreset, cloudNoise] = [SKY_PRESETS[preset.name], createCloudNoise()];
    const { center, seaLevel: level } = preset;
    this.parts = [cloudNoise];
    if (center) this.atmosphere = new PlanetAtmosphere(skyPreset, uniforms, cloudNoise, level ?? 0);
    else {
      const { steps, pixels } = CLOUD_DETAIL[quality];
      const clouds = new Clouds(skyPreset, uniforms, cloudNoise, steps);
      this.cloudPass = new CloudPass(clouds, pixels);
      this.parts.push(this.cloudPass);
      this.atmosphere = new FlatAtmosphere(skyPreset, uniforms, clouds, this.cloudPass);
      this.sunlight = clouds.sunlightAt(offsetFromEye());
    }
    if (level !== undefined) {
      const waves = createWaves();
      this.parts.push(waves);
      this.sea = new Sea({
        level,
        isRound: Boolean(center),
        skyPreset,
        uniforms,
        atmosphere: this.atmosphere,
        shadows,
        waves,
      });
    }
    this.fog = Fn(() => this.overSurface(daylight.toVar(), uniforms.lamp, distance))();

    const dome = new Dome((direction) => vec4(this.backdrop(direction), 1));
    this.parts.push(dome);
    this.add(dome);
  }

  /** Call it before the scene is drawn. */
  prepare(renderer: WebGPURenderer, camera: Camera): void {
    this.cloudPass?.draw(renderer, camera);
  }

  override dispose(): void {
    for (const part of this.parts) part.dispose();
    super.dispose();
  }

  private backdrop(direction: Vec3Node): Vec3Node {
    const color = this.atmosphere.sky(direction).toVar();
    const ray = { color, direction, distance: float(BEYOND), daylight: float(1) };
    return this.sea ? this.hazeOverWater(this.sea.addWater(ray)) : color;
  }

  private overSurface(daylight: FloatNode, lamp: FloatNode, viewDistance: number): Node<'vec4'> {
    const { atmosphere, sea } = this;
    const distance = positionView.length().toVar();
    const direction = offsetFromEye().div(distance).toVar();
    const gloom = GLOOM.add(SPILL.mul(lamp).div(distance.div(SPILL_METRES).add(1)))
      .mul(diffuseColor.rgb)
      .mul(
        normalViewGeometry
          .dot(vec3(0.3, 0.6, 0.5))
          .mul(0.6)
          .add(0.7),
      );
    const ray = { color: output.rgb.add(gloom), direction, distance, daylight };
    const seen = this.hazed(sea?.addWater(ray) ?? ray).toVar();
    const rim = smoothstep(CLEAR_SHARE * viewDistance, viewDistance, distance)
      .mul(sea?.isDry ?? 1)
      .toVar();
    If(rim.greaterThan(0), () => {
      const open = {
        color: atmosphere.clearSky(direction).toVar(),
        direction,
        distance: float(BEYOND),
        daylight: float(1),
      };
      seen.assign(mix(seen, sea ? this.hazeOverWater(sea.addFarWater(open)) : open.color, rim));
    });
    return vec4(seen, output.a);
  }

  private hazed({ color, direction, distance, daylight }: ViewRay): Vec3Node {
    return this.atmosphere.through(color, direction, distance, daylight);
  }

  /** The sky's own colour has its haze already. */
  private hazeOverWater(ray: ViewRay): Vec3Node {
    const color = ray.color.toVar();
    If(ray.distance.lessThan(BEYOND), () => {
      color.assign(this.hazed({ ...ray, color }));
    });
    return color;
  }
}
