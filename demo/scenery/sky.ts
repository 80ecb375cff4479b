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
import type { Land } from './lands.js';
import type { Air } from './light/air.js';
import { CloudPicture } from './light/cloud-picture.js';
import { Clouds } from './light/clouds.js';
import { Dome } from './light/dome.js';
import { FlatAir } from './light/flat-air.js';
import { MOODS } from './light/moods.js';
import { createPuffs, createWaves } from './light/noise.js';
import type { Float, Outlook, Triple } from './light/outlook.js';
import { RoundAir } from './light/round-air.js';
import { Sea, type Sight } from './light/sea.js';
import type { Shadows } from './light/shadows.js';
import type { QualityName } from './quality.js';

export interface SkyOptions {
  readonly land: Land;
  readonly quality: QualityName;
  readonly distance: number;
  readonly outlook: Outlook;
  readonly shadows: Shadows;
  /** The share of daylight at the surface that is being shaded. */
  readonly daylight: Float;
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

/** Of the surface that is being shaded. It comes from view space, as world positions are coarse far out. */
const offsetFromEye = (): Triple => cameraWorldMatrix.mul(vec4(positionView, 0)).xyz;

export class Sky extends Object3D {
  /** For `scene.fogNode`. */
  readonly fog: Node<'vec4'>;
  /** The share of sunlight that the clouds let through to the surface that is being shaded. */
  readonly sunlight: Float = float(1);
  private readonly air: Air;
  private readonly sea?: Sea;
  private readonly cloudPicture?: CloudPicture;
  private readonly parts: { dispose(): void }[];

  constructor({ land, quality, distance, outlook, shadows, daylight }: SkyOptions) {
    super();
    const [mood, puffs] = [MOODS[land.name], createPuffs()];
    const { center, seaLevel: level } = land;
    this.parts = [puffs];
    if (center) this.air = new RoundAir(mood, outlook, puffs, level ?? 0);
    else {
      const { steps, pixels } = CLOUD_DETAIL[quality];
      const clouds = new Clouds(mood, outlook, puffs, steps);
      this.cloudPicture = new CloudPicture(clouds, pixels);
      this.parts.push(this.cloudPicture);
      this.air = new FlatAir(mood, outlook, clouds, this.cloudPicture);
      this.sunlight = clouds.sunlightAt(offsetFromEye());
    }
    if (level !== undefined) {
      const waves = createWaves();
      this.parts.push(waves);
      this.sea = new Sea({ level, isRound: Boolean(center), mood, outlook, air: this.air, shadows, waves });
    }
    this.fog = Fn(() => this.overSurface(daylight.toVar(), outlook.lamp, distance))();

    const dome = new Dome((direction) => vec4(this.backdrop(direction), 1));
    this.parts.push(dome);
    this.add(dome);
  }

  /** Call it before the scene is drawn. */
  prepare(renderer: WebGPURenderer, camera: Camera): void {
    this.cloudPicture?.draw(renderer, camera);
  }

  override dispose(): void {
    for (const part of this.parts) part.dispose();
    super.dispose();
  }

  private backdrop(direction: Triple): Triple {
    const color = this.air.sky(direction).toVar();
    const sight = { color, direction, distance: float(BEYOND), daylight: float(1) };
    return this.sea ? this.hazeOverWater(this.sea.flood(sight)) : color;
  }

  private overSurface(daylight: Float, lamp: Float, viewDistance: number): Node<'vec4'> {
    const { air, sea } = this;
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
    const sight = { color: output.rgb.add(gloom), direction, distance, daylight };
    const seen = this.hazed(sea?.flood(sight) ?? sight).toVar();
    const rim = smoothstep(CLEAR_SHARE * viewDistance, viewDistance, distance)
      .mul(sea?.isDry ?? 1)
      .toVar();
    If(rim.greaterThan(0), () => {
      const open = { color: air.clearSky(direction).toVar(), direction, distance: float(BEYOND), daylight: float(1) };
      seen.assign(mix(seen, sea ? this.hazeOverWater(sea.floodAfar(open)) : open.color, rim));
    });
    return vec4(seen, output.a);
  }

  private hazed({ color, direction, distance, daylight }: Sight): Triple {
    return this.air.through(color, direction, distance, daylight);
  }

  /** The sky's own colour has its haze already. */
  private hazeOverWater(sight: Sight): Triple {
    const color = sight.color.toVar();
    If(sight.distance.lessThan(BEYOND), () => {
      color.assign(this.hazed({ ...sight, color }));
    });
    return color;
  }
}
