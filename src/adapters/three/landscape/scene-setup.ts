// What a landscape changes on the game's renderer and scene. All of it is put back.
import { Color, FogExp2, PCFShadowMap, type Scene } from 'three';
import { setUpToneMapping, toneMapColor } from './light/tone-mapping.js';
import { Overrides } from './overrides.js';
import type { Parts } from './parts.js';
import { type AnyRenderer, isClassic, nodeLibraryOf } from './renderers.js';

/** Stock fog thickens with the square of the distance. It matches the haze at this optical depth, or by these metres. */
const [MATCHED_DEPTH, MATCHED_METRES] = [0.5, 600];

export class SceneSetup {
  private readonly overrides = new Overrides();
  /** For the classic renderer's stock materials. */
  private readonly fog = new FogExp2(0);

  constructor(
    private readonly renderer: AnyRenderer,
    readonly scene: Scene,
    private parts: Parts,
  ) {
    const { overrides } = this;
    const { has } = parts.context.settings;
    const library = nodeLibraryOf(renderer);
    if (has.toneMapping) setUpToneMapping(renderer, library, overrides);
    if (isClassic(renderer)) {
      if (has.haze) overrides.set(scene, 'fog', this.fog);
      return;
    }
    if (parts.sky.fog) overrides.set(scene, 'fogNode', parts.sky.fog);
    // Leaves keep the alpha of what is behind them, and some are drawn before the sky is.
    if (has.sky) overrides.set(scene, 'background', new Color(0));
  }

  update(exposure: number): void {
    const { renderer, overrides, parts, fog } = this;
    const { settings, uniforms } = parts.context;
    // React Three Fiber sets these again whenever its canvas renders.
    if (parts.shadows) overrides.set(renderer.shadowMap, 'enabled', true);
    if (parts.shadows && isClassic(renderer)) overrides.set(renderer.shadowMap, 'type', PCFShadowMap);
    if (settings.has.toneMapping) {
      overrides.set(renderer, 'toneMappingExposure', Overrides.ownValue(renderer, 'toneMappingExposure') * exposure);
    }
    const haze = uniforms.hazeDensityAtEye.value;
    fog.density = Math.sqrt(haze / Math.min(MATCHED_DEPTH / haze, MATCHED_METRES));
    // Stock fog is laid on after tone mapping.
    toneMapColor(fog.color.setFromVector3(uniforms.colors.horizon.value).multiplyScalar(renderer.toneMappingExposure));
  }

  /** Only the haze belongs to one quality, so whatever else the game has set in the meantime stays. */
  replaceParts(parts: Parts): void {
    this.parts = parts;
    if (parts.sky.fog && !isClassic(this.renderer)) this.overrides.set(this.scene, 'fogNode', parts.sky.fog);
    this.releaseLights();
  }

  restore(): void {
    this.overrides.restore();
    this.releaseLights();
  }

  /** The renderer would keep the lights and their shaders for as long as any of the game's meshes has not been drawn anew. */
  private releaseLights(): void {
    const { renderer } = this;
    if (!isClassic(renderer)) renderer.lighting.getNode(this.scene).dispose();
  }
}
