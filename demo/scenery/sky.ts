// The sky behind everything, and the air and water in front of it.
import {
  cameraProjectionMatrix,
  cameraViewMatrix,
  cameraWorldMatrix,
  diffuseColor,
  Fn,
  float,
  If,
  mix,
  normalViewGeometry,
  output,
  positionGeometry,
  positionView,
  smoothstep,
  varying,
  vec3,
  vec4,
} from 'three/tsl';
import { BackSide, BoxGeometry, Mesh, type Node, NodeMaterial, type Texture } from 'three/webgpu';
import type { Land } from './lands.js';
import type { Air } from './light/air.js';
import { Clouds } from './light/clouds.js';
import { FlatAir } from './light/flat-air.js';
import { MOODS } from './light/moods.js';
import { createPuffs, createWaves } from './light/noise.js';
import type { Float, Outlook, Triple } from './light/outlook.js';
import { RoundAir } from './light/round-air.js';
import { Sea, type Sight } from './light/sea.js';
import type { Shadows } from './light/shadows.js';
import type { QualityName } from './quality.js';

export { TOWARD_SUN } from './light/outlook.js';

export interface SkyOptions {
  readonly land: Land;
  readonly quality: QualityName;
  readonly distance: number;
  readonly outlook: Outlook;
  readonly shadows: Shadows;
  /** The share of daylight at the surface that is being shaded. */
  readonly daylight: Float;
}

const CLOUD_STEPS: Record<QualityName, number> = { low: 28, default: 48, high: 64 };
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

export class Sky extends Mesh<BoxGeometry, NodeMaterial> {
  /** For `scene.fogNode`. */
  readonly fog: Node<'vec4'>;
  /** The share of sunlight that the clouds let through to the surface that is being shaded. */
  readonly sunlight: Float = float(1);
  private readonly air: Air;
  private readonly sea?: Sea;
  private readonly textures: Texture[];

  constructor({ land, quality, distance, outlook, shadows, daylight }: SkyOptions) {
    super(new BoxGeometry(), new NodeMaterial());
    const [mood, puffs] = [MOODS[land.name], createPuffs()];
    const { center, seaLevel: level } = land;
    this.textures = [puffs];
    if (center) this.air = new RoundAir(mood, outlook, puffs, level ?? 0);
    else {
      const clouds = new Clouds(mood, outlook, puffs, CLOUD_STEPS[quality]);
      this.air = new FlatAir(mood, outlook, clouds);
      this.sunlight = clouds.sunlightAt(offsetFromEye());
    }
    if (level !== undefined) {
      const waves = createWaves();
      this.textures.push(waves);
      this.sea = new Sea({ level, isRound: Boolean(center), mood, outlook, air: this.air, shadows, waves });
    }
    this.fog = Fn(() => this.overSurface(daylight.toVar(), outlook.lamp, distance))();

    // On the far plane and after the ground, so that no hidden cloud is paid for.
    const clip = cameraProjectionMatrix.mul(vec4(cameraViewMatrix.mul(vec4(positionGeometry, 0)).xyz, 1));
    Object.assign(this.material, { side: BackSide, depthWrite: false, fog: false, vertexNode: clip.xyww });
    this.material.fragmentNode = Fn(() => vec4(this.backdrop(varying(positionGeometry).normalize().toVar()), 1))();
    this.frustumCulled = false;
    this.renderOrder = 1000;
  }

  override dispose(): void {
    for (const part of [this.geometry, this.material, ...this.textures]) part.dispose();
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
